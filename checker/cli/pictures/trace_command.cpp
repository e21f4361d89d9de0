#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>
#include <vector>

#include "cli/pictures/commands.hpp"
#include "cli/student/output.hpp"
#include "course/student/history.hpp"
#include "course/trace/tracing.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/user_flags.hpp"
#include "report/trace/trace_html.hpp"
#include "report/trace/trace_json.hpp"
#include "report/trace/trace_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Quoted if a shell would otherwise split it or expand it.
std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-+=.,/:", std::string(1, c));
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::array<uint32_t, 3> parse_block(const std::string& text) {
  std::array<uint32_t, 3> block{};
  const std::vector<std::string> parts = split(text, ',');
  bool is_valid = !parts.empty() && parts.size() <= block.size();
  for (size_t i = 0; is_valid && i < parts.size(); ++i) {
    const std::string_view part = trim(parts[i]);
    const auto [end, error] = std::from_chars(part.begin(), part.end(), block[i]);
    is_valid = error == std::errc() && end == part.end();
  }
  if (!is_valid)
    throw Error("--block {}: give the block's index as X, X,Y or X,Y,Z, such as 2,0", text);
  return block;
}

TraceChoice choice_of(const Options& options) {
  TraceChoice choice{options.launch, std::nullopt, options.warp, options.first_step,
                     options.steps.value_or(kUsualTraceSteps)};
  if (!options.block.empty()) choice.block = parse_block(options.block);
  if (choice.steps > kMostTraceSteps) {
    throw Error("--steps {}: a trace shows at most {} steps at a time. Use --from for the rest",
                choice.steps, kMostTraceSteps);
  }
  return choice;
}

TraceCommand command_of(const Options& options) {
  TraceCommand command{"trace " + shell_word(options.lab)};
  if (!options.file.empty()) command.before += " --file " + shell_word(options.file);
  for (const std::string& folder : options.include_folders)
    command.before += " -I " + shell_word(folder);
  for (const std::string& define : options.defines) command.before += " -D " + shell_word(define);
  for (const std::string& flags : options.nvcc_flags)
    command.before += " --nvcc=" + shell_word(flags);
  for (const std::string& argument : options.arguments)
    command.after += (command.after.empty() ? " -- " : " ") + shell_word(argument);
  return command;
}

bool names_a_program(const std::string& word) {
  const fs::path extension = fs::path(word).extension();
  return extension == ".cu" || extension == ".cpp" || extension == ".cc" || extension == ".c" ||
         (!extension.empty() && fs::is_regular_file(word));
}

TraceResult trace_named_program(const Options& options, const StatusCallback& progress) {
  if (options.case_number || options.seed)
    throw Error("--case and --seed are for labs, and {} is a program", options.lab);
  RunOptions how{{{load_source(options.lab)}, {}, options.defines}, options.arguments};
  if (!options.file.empty()) how.sources.files.push_back(load_source(options.file));
  for (const std::string& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw Error("-I {}: there is no such folder", folder);
    how.sources.include_folders.emplace_back(folder);
  }
  add_user_flags(options.nvcc_flags, how.sources);
  TraceResult result = trace_program(how, choice_of(options), progress);
  const std::string& errors = result.diagnostics.output;
  if (result.verdict == Verdict::CompileError &&
      (contains(errors, "undefined reference to `main'") ||
       contains(errors, "problem.hpp: No such"))) {
    throw Error("{} is not a whole program. If it is a lab's kernel, run: {}", options.lab,
                command_text("trace LAB --file " + shell_word(options.lab)));
  }
  return result;
}

TraceResult trace_named_lab(const Options& options, const StatusCallback& progress) {
  const Lab& lab = find_lab(options.lab);
  if (!options.include_folders.empty() || !options.defines.empty() || !options.nvcc_flags.empty() ||
      !options.arguments.empty())
    throw Error("-I, -D, --nvcc and -- are for whole programs, and {} is a lab", lab.name);
  const Source source = load_source(current_file(lab, options.file));
  CheckOptions how;
  // The data stays the same from one trace to the next, so that their warps can be compared.
  how.seed = options.seed.value_or(kept_seed(lab, source.path).value_or(1));
  how.only_case = options.case_number;
  how.progress = progress;
  return trace_lab(lab, source, how, choice_of(options));
}

}  // namespace

int trace_command(const Options& options) {
  const Output output(options.json, stdout, options.html);
  TraceResult result;
  {
    const StatusLine status;
    const auto progress = [&](const std::string& work) { status.show(work); };
    result = names_a_program(options.lab) ? trace_named_program(options, progress)
                                          : trace_named_lab(options, progress);
  }
  const TraceCommand command = command_of(options);
  // With a page or JSON, --steps is meant for those.
  const bool is_whole = options.steps && options.html.empty() && options.json.empty();
  output.text(trace_text(result, command, is_whole ? TraceLength::Whole : TraceLength::Short,
                         output.style()));
  if (result.trace && options.html.empty() && options.json.empty())
    output.text("Add --html trace.html to step through it in a browser.\n");
  if (!options.json.empty()) output.json(trace_json(result));
  output.html([&] { return trace_html(result, command); });
  return exit_code_of(result.verdict);
}

}  // namespace warplab
