#include "instructor/similarity/sim_tool.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

fs::path find_sim_text() {
  std::optional<fs::path> found = find_program("sim_text");
  if (!found) found = find_program(tools_folder() / "sim_text");
  if (!found) throw Error("the program sim_text is missing. Install the package similarity-tester");
  return fs::absolute(*found);
}

// Our files have numbers for names, so each line of the tool's output is read as its numbers.
std::vector<size_t> numbers_on(const std::string& line) {
  std::vector<size_t> numbers;
  bool inside = false;
  for (const char c : line) {
    const bool digit = std::isdigit(static_cast<unsigned char>(c)) != 0;
    if (digit && !inside) numbers.push_back(0);
    if (digit) numbers.back() = (numbers.back() * 10) + (c - '0');
    inside = digit;
  }
  return numbers;
}

}  // namespace

SimTool::SimTool() : program_(find_sim_text()) {}

// With one word per line, the line numbers that the tool reports are positions.
void SimTool::write_text(size_t text, const std::vector<CodeToken>& tokens) const {
  std::string words;
  for (const CodeToken& token : tokens) words += token.word + "\n";
  write_file(folder_.path() / std::to_string(text), words);
}

std::string SimTool::run(std::vector<std::string> options, const std::vector<size_t>& texts,
                         const std::vector<size_t>& others, size_t shortest) const {
  constexpr double kSeconds = 900;
  if (texts.empty()) return "";
  // A process's captured output is cut short, so the tool writes to a file.
  const TemporaryFolder output(folder_.path());
  const fs::path result = fs::absolute(output.path()) / "result";
  Command command{
      {"env", "-C", folder_.path(), program_, "-T", "-r", std::to_string(shortest), "-o", result}};
  std::vector<std::string>& arguments = command.arguments;
  std::move(options.begin(), options.end(), std::back_inserter(arguments));
  for (const size_t text : texts) arguments.push_back(std::to_string(text));
  if (!others.empty()) arguments.emplace_back("|");
  for (const size_t text : others) arguments.push_back(std::to_string(text));
  const ProcessResult finished = run_to_end(command, kSeconds);
  if (!finished.succeeded())
    throw Error("sim_text failed with status {} ({})", finished.exit_code, trim(finished.output));
  return read_file(result);
}

std::vector<SharedRun> SimTool::shared_runs(const std::vector<size_t>& texts,
                                            const std::vector<size_t>& others,
                                            size_t shortest) const {
  std::vector<SharedRun> runs;
  if (others.empty()) return runs;
  for (const std::string& line :
       split(run({"-S", "-e", "-n", "-w", "120"}, texts, others, shortest), '\n')) {
    // "3: line 6-286   |7: line 1-281   [281]"
    const std::vector<size_t> n = numbers_on(line);
    if (contains(line, ": line ") && n.size() == 7)
      runs.push_back({n[0], n[1] - 1, n[3], n[4] - 1, n[6]});
  }
  std::sort(runs.begin(), runs.end(), [](const SharedRun& a, const SharedRun& b) {
    return std::tie(a.text, a.other_text, a.start) < std::tie(b.text, b.other_text, b.start);
  });
  return runs;
}

std::vector<Contribution> SimTool::contributions(const std::vector<size_t>& texts,
                                                 const std::vector<size_t>& others,
                                                 size_t shortest) const {
  std::vector<Contribution> found;
  for (const std::string& line : split(run({"-p", "-t", "3"}, texts, others, shortest), '\n')) {
    // "3 consists for 95 % of 7 material"
    const std::vector<size_t> n = numbers_on(line);
    if (contains(line, " consists for ") && n.size() == 3)
      found.push_back({n[0], n[2], static_cast<int>(n[1])});
  }
  return found;
}

}  // namespace warplab
