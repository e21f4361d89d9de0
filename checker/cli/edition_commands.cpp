// The commands that make copies of the course.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "course/workspace.hpp"
#include "editions/gradescope.hpp"
#include "editions/student.hpp"
#include "lab/catalog.hpp"
#include "support/error.hpp"

namespace warplab {

int init_command(const Options& options) {
  make_workspace(options.out);
  Output("").text(
      fmt::format("The labs are in {}. Go there, read README.md, and run: warplab start 1\n",
                  printable(options.out)));
  return 0;
}

int export_command(const Options& options) {
  const Output output("");
  const Progress progress = [&](const std::string& work) { output.text(work + "\n"); };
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
