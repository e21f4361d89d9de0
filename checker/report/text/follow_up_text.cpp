#include "report/text/follow_up_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>
#include <variant>
#include <vector>

#include "model/lab/catalog.hpp"
#include "report/words/cause_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// So that a command can be pasted into a shell.
std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-+./", std::string(1, static_cast<char>(c)));
  };
  if (std::all_of(word.begin(), word.end(), is_plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

constexpr const char* kFileFlag = " --file ";

// The file comes last, so that a long command can be broken before it.
std::string command_with(const std::string& subcommand, const std::string& flags,
                         const CheckResult& result) {
  const bool is_usual_file = result.file == fs::weakly_canonical(current_file(result.lab));
  return command_text(subcommand + " " + short_name(result.lab)) + flags +
         (is_usual_file ? "" : kFileFlag + printable(shell_word(display_path(result.file))));
}

// Indented. If it is too long for one line, it is continued in the way that a shell allows.
std::string command_lines(std::string command) {
  const size_t file = command.find(kFileFlag);
  if (file != std::string::npos && 4 + columns_of(command) > text_width())
    command.insert(file, " \\\n     ");
  return "    " + command + "\n";
}

std::string change_line(bool is_better, const std::string& what, const Style& style) {
  return "    " + (is_better ? style.good("better") : style.bad("worse ")) + "  " +
         printable(what) + "\n";
}

std::string change_words(const Change& change, const CheckResult& result) {
  if (change.kind == Change::Kind::Time) {
    const double ratio =
        change.is_better() ? change.before / change.after : change.after / change.before;
    return fmt::format(
        "{} time{}: {} → {} ({:.2f}× {})", result.speeds[0].measured ? "measured" : "estimated",
        result.speeds.size() > 1 ? " on " + change.id : "", duration_text(change.before),
        duration_text(change.after), ratio, change.is_better() ? "faster" : "slower");
  }
  if (change.kind == Change::Kind::Counter)
    return fmt::format("{}: {} → {}", replace_all(change.id, "_", " "), large_figure(change.before),
                       large_figure(change.after));
  const TargetResult& target =
      *std::find_if(result.targets.begin(), result.targets.end(),
                    [&](const TargetResult& one) { return one.id == change.id; });
  const auto number = [](double value) {
    return value < 100 ? fmt::format("{:.3g}", value) : large_figure(value);
  };
  const char* now = target.met() ? " (the target is now met)" : " (the target is no longer met)";
  return fmt::format("{}: {} → {}{}", target.what, number(change.before), number(change.after),
                     target.met() == (change.before <= target.limit) ? "" : now);
}

std::string verdict_change_text(const CheckResult& result, const SincePreviousCheck& previous,
                                const Style& style) {
  const std::string verdict = name_of(result.verdict);
  const bool is_correct = result.verdict == Verdict::Correct;
  if (is_correct != (previous.verdict == name_of(Verdict::Correct)))
    return change_line(is_correct, fmt::format("verdict: {} → {}", previous.verdict, verdict),
                       style);
  // A crash or a refused launch ends a check early, so its count says nothing.
  const int failed = result.failed_cases();
  const bool ended_early = result.problem || result.case_results.size() == 1;
  if (verdict != previous.verdict || ended_early || failed == previous.failed_cases) return "";
  return change_line(failed < previous.failed_cases,
                     fmt::format("cases that fail: {} → {}", previous.failed_cases, failed), style);
}

using NextStep = std::pair<std::string, std::string>;  // a command, and what it does

std::vector<NextStep> steps_after_a_failure(const CheckResult& result) {
  std::vector<NextStep> steps;
  if (const int number = first_failed_case(result)) {
    const bool seed_is_kept = std::none_of(
        result.notes.begin(), result.notes.end(),
        [](const Note& note) { return std::holds_alternative<note::NoHistory>(note); });
    const std::string flags = fmt::format(" --case {}", number) +
                              (seed_is_kept ? "" : fmt::format(" --seed {}", result.seed));
    if (!result.only_case)
      steps.emplace_back(command_with("check", flags, result),
                         "run only this case, and see its inputs");
    if (result.verdict != Verdict::Unsupported)
      steps.emplace_back(command_with("trace", flags, result),
                         "follow one warp through your kernel");
  }
  if (result.verdict != Verdict::Unsupported)
    steps.emplace_back(command_for("hint", result), "get a hint");
  return steps;
}

std::vector<NextStep> next_steps(const CheckResult& result) {
  if (result.verdict != Verdict::Correct) return steps_after_a_failure(result);
  if (result.only_case) return {{command_for("check", result), "run all the cases"}};
  if (result.complete()) return {};
  return {{command_for("explain", result), "see everything that makes it slow"},
          {command_for("hint", result), "get a hint"}};
}

}  // namespace

std::string command_for(const std::string& subcommand, const CheckResult& result) {
  return command_with(subcommand, "", result);
}

int first_failed_case(const CheckResult& result) {
  for (const Finding& finding : result.findings) {
    if (finding.case_number > 0) return finding.case_number;
  }
  return result.problem ? result.problem->case_number : 0;
}

std::string changes_text(const CheckResult& result, const Style& style) {
  if (!result.since_previous) return "";
  const SincePreviousCheck& previous = *result.since_previous;
  const auto heading = [&](const char* check, const std::string& file) {
    return "\n" +
           paragraph(fmt::format("Compared with {}{}:", check,
                                 file == result.file ? "" : " (of " + display_path(file) + ")"),
                     2);
  };
  std::string text = verdict_change_text(result, previous, style);
  if (!text.empty()) text = heading("the previous check", previous.file) + text;
  if (!previous.compared_file) return text;

  text += heading(text.empty() ? "the previous check" : "the last correct check",
                  *previous.compared_file);
  if (previous.changes.empty()) return text + "    No target or counter has changed.\n";
  for (const Change& change : previous.changes)
    text += change_line(change.is_better(), change_words(change, result), style);
  return wrap_long_lines(text);
}

std::string next_steps_text(const CheckResult& result, const Style& style) {
  const std::vector<NextStep> steps = next_steps(result);
  if (steps.empty()) return "";
  size_t command_width = 0;
  size_t purpose_width = 0;
  for (const auto& [command, purpose] : steps) {
    command_width = std::max(command_width, columns_of(command));
    purpose_width = std::max(purpose_width, purpose.size());
  }
  const bool fits = 4 + command_width + 4 + purpose_width <= text_width();
  std::string text = "\n  Next:\n";
  for (const auto& [command, purpose] : steps) {
    const std::string comment = style.faint("# " + purpose);
    text += fits ? fmt::format("    {:<{}}  {}\n", command, command_width, comment)
                 : "    " + comment + "\n" + command_lines(command);
  }
  return text;
}

}  // namespace warplab
