// The command that makes copies of the course.
#include <optional>
#include <string>
#include <vector>

#include "cli/instructor/commands.hpp"
#include "cli/student/output.hpp"
#include "instructor/editions/gradescope.hpp"
#include "instructor/editions/student.hpp"
#include "model/lab/catalog.hpp"
#include "report/text/edition_text.hpp"
#include "support/error.hpp"

namespace warplab {

int export_command(const Options& options) {
  const Output output("");
  const StatusCallback progress = [&](const std::string& work) { output.text(work + "\n"); };
  if (options.edition == "student") {
    if (!options.lab.empty())
      throw Error(
          "--lab is for `export gradescope`. To release only the first labs, use --through");
    if (!options.rubric.empty()) throw Error("--rubric is for `export gradescope`");
    const std::vector<std::string> labs = labs_through(options.through);
    const std::optional<EditionUpdate> update = export_student(options.out, labs, progress);
    output.text((update ? update_text(*update) : "") + exported_text(options.out, labs));
    return 0;
  }
  if (!options.through.empty())
    throw Error("--through is for `export student`. To make one lab's autograder, use --lab");
  const Autograders made =
      export_gradescope(options.out, find_lab_names(options.lab.empty() ? "all" : options.lab),
                        options.rubric, progress);
  output.text(autograder_text(made.zips, made.seconds, kGradescopeTimeoutSeconds));
  return 0;
}

}  // namespace warplab
