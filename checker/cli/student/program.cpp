#include "cli/student/program.hpp"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <limits>

#include "report/text/style.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace warplab {
namespace {

// Only a folder that the launcher configured is kept up to date. In any other, CMake built it all.
void bring_up_to_date(const char* program) {
  if (!fs::exists(tools_folder() / "configuration")) return;
  Command command{{"bash", checker_folder() / "setup/build.sh", tools_folder(), program}};
  command.use_our_streams = true;
  if (!run_to_end(command, std::numeric_limits<double>::infinity()).succeeded())
    throw Error("this command needs {}, which could not be built", program);
}

}  // namespace

int program_main(int argc, char** argv, const std::function<int(const Options&)>& run) {
  try {
    catch_interrupts();
    const ParsedArguments parsed = parse_arguments(argc, argv);
    return parsed.options ? run(*parsed.options) : parsed.exit_code;
  } catch (const Interrupted& interrupted) {
    // Dying of the signal tells a calling shell loop to stop too.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lab: %s\n", printable(error.what()).c_str());
  }
  return kUsageOrSetUpError;
}

void hand_over_to(const char* program, char** argv) {
  bring_up_to_date(program);
  const fs::path path = tools_folder() / program;
  if (!fs::exists(path)) {
    throw Error(
        "this command needs {}, which was not built. Install the libraries that "
        "docs/install.md lists for it, and build again",
        program);
  }
  execv(path.c_str(), argv);
  throw Error("cannot run {}: {}", path.string(), std::strerror(errno));
}

}  // namespace warplab
