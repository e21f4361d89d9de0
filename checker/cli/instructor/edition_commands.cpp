// The command that makes copies of the course.
#include "cli/instructor/commands.hpp"
#include "cli/student/output.hpp"
#include "instructor/editions/gradescope.hpp"
#include "instructor/editions/student.hpp"
#include "judge/compile/lab_loader.hpp"
#include "support/error.hpp"

namespace warplab {

int export_command(const Options& options) {
  const Output output("");
  const StatusCallback progress = [&](const std::string& work) { output.text(work + "\n"); };
  if (options.edition == "student") {
    if (!options.lab.empty() || !options.rubric.empty())
      throw Error("--lab and --rubric go with `export gradescope`");
    export_student(options.out, find_labs("all"), progress);
    output.text(fmt::format("The course without its solutions is in {}\n", printable(options.out)));
    return 0;
  }
  const std::vector<const Lab*> labs = find_labs(options.lab.empty() ? "all" : options.lab);
  for (const fs::path& zip : export_gradescope(options.out, labs, options.rubric, progress))
    output.text(fmt::format("The autograder to upload is {}\n", printable(zip.string())));
  return 0;
}

}  // namespace warplab
