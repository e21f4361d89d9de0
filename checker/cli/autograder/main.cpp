// The program `warplab-autograder`, which stands in for `warplab-instructor` on Gradescope. It can
// only grade, so it takes less time to build.
#include "cli/instructor/commands.hpp"
#include "cli/student/program.hpp"
#include "support/error.hpp"

int main(int argc, char** argv) {
  using namespace warplab;
  return program_main(argc, argv, [](const Options& options) {
    if (options.command == Subcommand::Grade) return grade_command(options);
    if (options.command == Subcommand::GradeOne) return grade_one_command(options);
    throw Error("an autograder does not have that command");
  });
}
