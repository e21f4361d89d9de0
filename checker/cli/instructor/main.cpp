// The program `warplab-instructor`.
#include "cli/instructor/commands.hpp"
#include "cli/student/program.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

int dispatch(const Options& options) {
  switch (options.command) {
    case Subcommand::Slides:
      return slides_command(options);
    case Subcommand::Docs:
      return docs_command(options);
    case Subcommand::Export:
      return export_command(options);
    case Subcommand::Grade:
      return grade_command(options);
    case Subcommand::Gradebook:
      return gradebook_command(options);
    case Subcommand::GradeOne:
      return grade_one_command(options);
    case Subcommand::GradeTask:
      return grade_task_command(options);
    case Subcommand::GradeReports:
      return grade_reports_command(options);
    default:
      throw Error("warplab-instructor does not have that command. Run it through warplab");
  }
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) { return warplab::program_main(argc, argv, warplab::dispatch); }
