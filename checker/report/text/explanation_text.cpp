#include "report/text/explanation_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "judge/compile/source.hpp"
#include "report/text/fitted_table.hpp"
#include "report/text/terminal.hpp"
#include "report/words/performance_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string other_lines_words(const Cause& cause) {
  std::vector<std::string> places;
  places.reserve(cause.other_lines.size());
  for (const auto& [file, line] : cause.other_lines)
    places.push_back(file == cause.file ? fmt::format("line {}", line) : file_and_line(file, line));
  if (places.empty()) return "";
  const std::string last = places.back();
  places.pop_back();
  return fmt::format(" The same problem occurs at {}{}{}.", join(places, ", "),
                     places.empty() ? "" : " and ", last);
}

std::string target_lines_text(const TargetResult& target, const Style& style) {
  if (!target.missed() || target.lines.largest.empty()) return "";
  std::vector<TableRow> rows;
  rows.reserve(target.lines.largest.size());
  for (const TargetLines::Line& line : target.lines.largest) {
    rows.push_back({percent_text(line.share), file_and_line(line.file, line.line),
                    replace_all(line_of(line.file, line.line), "\t", " ")});
  }
  return paragraph(target_lines_words(target), 6) +
         fitted_table({{""}, {"", TableColumn::Kind::Name}, {"", TableColumn::Kind::Text}}, rows, 6,
                      style);
}

}  // namespace

std::string cause_text(const Cause& cause, const std::string& label, const Style& style) {
  const CauseWords words = cause_words(cause);
  const std::string heading =
      fmt::format("  {}{}\n", style.bold(label + title_words(cause)),
                  cause.kernel.empty() ? "" : style.faint(", in " + printable(cause.kernel)));
  return "\n" + wrap_long_lines(heading) + source_line_text(cause.file, cause.line, style) +
         paragraph(words.evidence + other_lines_words(cause), 6) +
         paragraph(trim(words.advice + " " + gain_words(cause)), 6);
}

std::string causes_text(const Explanation& explanation, size_t most, const Style& style) {
  std::string text;
  for (size_t i = 0; i < std::min(most, explanation.causes.size()); ++i) {
    text += cause_text(explanation.causes[i],
                       most > 1 ? fmt::format("{}. ", i + 1) : "Why it is slow: ", style);
  }
  for (const Cause& cause : explanation.minor_causes) {
    if (most > 1) text += cause_text(cause, "A smaller cause: ", style);
  }
  for (const Cause& cause : explanation.deleted_loads)
    text += cause_text(cause, "Warning: ", style);
  return text;
}

std::string targets_text(const CheckResult& result, const Style& style) {
  std::string text;
  for (const TargetResult& target : result.targets) {
    if (!target.value) continue;
    text += fmt::format("  {} {}\n{}", style.tick(target.met()), target_words(target),
                        target_lines_text(target, style));
  }
  if (text.empty()) return "";
  if (!result.is_fast_enough())
    text += fmt::format("  {} {}\n", style.tick(false), speed_requirement_words(result));
  if (!result.speeds.empty())
    text += fmt::format("  {} {}\n", result.meets_stretch_goal() ? style.tick(true) : "·",
                        stretch_goal_words(result));
  return "\n" + text + (result.complete() ? "  " + style.good("This lab is complete.") + "\n" : "");
}

}  // namespace warplab
