// The command that takes a later edition of the course.
#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "course/student/edition.hpp"
#include "course/student/workspace.hpp"
#include "report/text/edition_text.hpp"

namespace warplab {

int update_command(const Options& options) {
  require_own_course();
  const Output output("");
  output.text(update_text(update_edition(course_to_update(options.file), options.file)));
  return 0;
}

}  // namespace warplab
