#include <unistd.h>

#include <algorithm>
#include <limits>

#include <csignal>
#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "judge/assembly/disassemble.hpp"
#include "judge/check/run.hpp"
#include "judge/compile/user_flags.hpp"
#include "judge/timing/calibrate.hpp"
#include "report/json/json.hpp"
#include "report/text/explain_text.hpp"
#include "report/text/terminal.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warplab {

int run_command(const Options& options, RunPage page) {
  if (options.json == "-")
    throw Error("`run` leaves standard output to your program, so give --json the name of a file");
  const Output output(options.json, stderr, options.html);
  RunOptions how{{{}, {}, options.defines, options.debug}, options.arguments};
  for (const std::string& name : options.files) {
    Source source = load_source(name);
    const auto same = [&](const Source& other) { return other.path == source.path; };
    const fs::path extension = source.path.extension();
    if (extension == ".h" || extension == ".hpp" || extension == ".cuh") continue;  // as in `run *`
    if (std::none_of(how.sources.files.begin(), how.sources.files.end(), same))
      how.sources.files.push_back(std::move(source));
  }
  if (how.sources.files.empty())
    throw Error("these files are all headers, but `run` needs a source file with main()");
  for (const std::string& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw Error("-I {}: there is no such folder", folder);
    how.sources.include_folders.emplace_back(folder);
  }
  // At a terminal the program may be waiting for its user, who has Ctrl-C.
  const bool attended = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  how.host_seconds = options.host_seconds.value_or(
      attended ? std::numeric_limits<double>::infinity() : how.host_seconds);

  how.profile = load_device_profile(options.profile);
  add_user_flags(options.nvcc_flags, how.sources);
  how.on_finding = [&](const Finding& finding) {
    output.text(early_finding_text(finding, output.style()));
  };
  how.on_progress = [&](const RunProgress& progress, double seconds) {
    output.text(run_progress_text(progress, seconds, output.style()));
  };
  // The program inherits this. A reader that stops early, as `head` does, then no longer kills it.
  std::signal(SIGPIPE, SIG_IGN);
  RunResult result = run_program(how);
  output.text(run_text(result, output.style()));
  if (!options.json.empty()) output.json(run_json(result));
  output.html([&] {
    Explanation& explanation = result.explanation;
    // After Ctrl-C the page is written at once, without compiling again.
    if (!explanation.launches.empty() && result.exit_code)
      explanation.assembly = assembly_of(how.sources, explanation.launches);
    return page(result, how.sources.files[0].path);
  });
  throw_if_interrupted();
  return exit_code_of(result.verdict);
}

}  // namespace warplab
