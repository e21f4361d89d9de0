// The program `warplab`.
#include "cli/student/commands.hpp"
#include "cli/student/program.hpp"

namespace warplab {
namespace {

int dispatch(const Options& options, char** argv) {
  if (options.command == Subcommand::Image || options.command == Subcommand::Trace ||
      (!options.html.empty() && options.command != Subcommand::Gradebook))
    hand_over_to("warplab-pictures", argv);
  switch (options.command) {
    case Subcommand::Next:
      return next_command(options);
    case Subcommand::Start:
      return start_command(options);
    case Subcommand::Reset:
      return reset_command(options);
    case Subcommand::List:
      return list_command(options);
    case Subcommand::Check:
      return check_command(options);
    case Subcommand::Watch:
      return watch_command(options);
    case Subcommand::Explain:
      return explain_command(options);
    case Subcommand::Hint:
      return hint_command(options);
    case Subcommand::Run:
      return run_command(options);
    case Subcommand::Experiment:
      return experiment_command(options);
    case Subcommand::Bench:
      return bench_command(options);
    case Subcommand::Calibrate:
      return calibrate_command(options);
    case Subcommand::WarmUp:
      return warm_up_command(options);
    case Subcommand::Doctor:
      return doctor_command(options);
    case Subcommand::Init:
      return init_command(options);
    case Subcommand::Update:
      return update_command(options);
    case Subcommand::New:
      return new_command(options);
    case Subcommand::Completion:
      Output::with_fixed_width().text(completion_script());
      return 0;
    default:
      hand_over_to("warplab-instructor", argv);
  }
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  return warplab::program_main(argc, argv, [argv](const warplab::Options& options) {
    return warplab::dispatch(options, argv);
  });
}
