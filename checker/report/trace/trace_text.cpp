#include "report/trace/trace_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "judge/compile/source.hpp"
#include "report/text/terminal.hpp"
#include "report/trace/trace_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int64_t kStepsInShortText = 14;
constexpr int64_t kStepsBeforeAFinding = 8;
constexpr int kDetailIndent = 15;

// "5" if the lanes agree, and otherwise "0, 1, 2 … 31".
std::string row_text(const Trace& trace, const LaneValues& row, uint32_t lanes) {
  std::vector<std::string> values;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (!has_bit(lanes, lane)) continue;
    const auto* real = std::get_if<double>(&row[lane]);
    values.push_back(real != nullptr ? fmt::format("{:g}", *real) : value_words(trace, row[lane]));
  }
  if (std::set(values.begin(), values.end()).size() == 1) return values.front();
  constexpr size_t kFirstValues = 4;
  if (values.size() <= kFirstValues + 2) return join(values, ", ");
  return join({values.begin(), values.begin() + kFirstValues}, ", ") + " … " + values.back();
}

// Such as `in = in+0`, which says nothing.
bool is_an_arrays_start(const TraceValue& value) {
  const auto* pointer = std::get_if<TracePointer>(&value);
  return pointer != nullptr && pointer->target == TracePointer::Target::Array &&
         pointer->offset == 0;
}

// Fills lines, and never breaks one inside an item.
std::string items_text(const std::vector<std::string>& items) {
  const std::string indent(kDetailIndent + 2, ' ');
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (lines.empty() || columns_of(lines.back() + ";  " + item) > text_width()) {
      lines.push_back(indent + printable(item));
    } else {
      lines.back() += ";  " + printable(item);
    }
  }
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

class StepPrinter {
 public:
  StepPrinter(const Trace& trace, int warp, TraceLength length, const Style& style)
      : trace_(trace), index_(warp), warp_(trace.warps[warp]), length_(length), style_(style) {}

  std::string text(int64_t first, int64_t last) {
    std::string text = style_.faint("   step  line") + "\n";
    for (int64_t number = warp_.first_step; number <= last; ++number) {
      const TraceStep& step = *warp_.step(number);
      if (number >= first) text += step_text(number, step, number == first);
      for (const TraceVariable& variable : step.variables)
        rows_[{step.function, variable.name}] = variable.row;
    }
    return text;
  }

 private:
  static std::string detail(const std::string& text) { return paragraph(text, kDetailIndent + 2); }

  std::vector<TraceMark> marks_at(int64_t number) const {
    std::vector<TraceMark> marks;
    for (const TracedFinding& traced : trace_.findings) {
      for (const std::optional<TraceMark>& mark : {traced.own, traced.other}) {
        if (mark && mark->warp == index_ && mark->step == number) marks.push_back(*mark);
      }
    }
    return marks;
  }

  std::string source_text(int64_t number, const TraceStep& step, bool is_marked) {
    const SourceLine& place = trace_.lines[step.line];
    std::string text;
    if (!file_.empty() && place.file != file_)
      text = style_.faint(fmt::format("{:{}}in {}", "", kDetailIndent,
                                      printable(display_path(place.file)))) +
             "\n";
    file_ = place.file;
    const auto [lines, is_new] = sources_.try_emplace(place.file);
    if (is_new) lines->second = lines_of(place.file);
    const auto at = static_cast<size_t>(place.line - 1);
    const std::string code =
        shortened(printable(trim(at < lines->second.size() ? lines->second[at] : "")),
                  std::max<size_t>(text_width(), 2 * kDetailIndent) - kDetailIndent);
    return text + fmt::format("{}{}  {}\n", is_marked ? style_.bad(">") : " ",
                              style_.faint(fmt::format("{:>6} {:>5}", number, place.line)),
                              style_.bold(code));
  }

  std::string changes_text(const TraceStep& step) const {
    std::vector<std::string> changes;
    for (const TraceVariable& variable : step.variables) {
      const auto before = rows_.find({step.function, variable.name});
      const std::string now = row_text(trace_, trace_.rows[variable.row], step.active);
      if (before != rows_.end() ? before->second == variable.row : now == "?") continue;
      const std::string& name = trace_.names[variable.name];
      if (now != name + "+0") changes.push_back(fmt::format("{} = {}", name, now));
    }
    return items_text(changes);
  }

  std::string accesses_text(const TraceStep& step) const {
    constexpr size_t kMostInShortText = 4;
    std::string text;
    size_t left_out = step.accesses_left_out;
    for (size_t i = 0; i < step.accesses.size(); ++i) {
      const TraceAccess& access = step.accesses[i];
      const std::string mistake = mistake_words(trace_, access);
      if (length_ == TraceLength::Short && i >= kMostInShortText && mistake.empty()) {
        ++left_out;
        continue;
      }
      const std::string cost = cost_words(trace_, access);
      text += detail(access_words(trace_, access) + (cost.empty() ? "" : ": " + cost));
      if (!mistake.empty())
        text += fmt::format("{:{}}{}\n", "", kDetailIndent + 4, style_.bad(mistake));
    }
    return left_out > 0 ? text + detail(fmt::format("and {} more", left_out)) : text;
  }

  std::string lane_text(const TraceStep& step, int lane) const {
    std::vector<std::string> values;
    for (const TraceVariable& variable : step.variables) {
      const LaneValues& row = trace_.rows[variable.row];
      if (is_an_arrays_start(row[lane])) continue;
      values.push_back(trace_.names[variable.name] + " = " +
                       row_text(trace_, row, 1U << static_cast<unsigned>(lane)));
    }
    return detail(fmt::format("The finding is in lane {}{}", lane,
                              values.empty() ? "." : ", where:")) +
           items_text(values);
  }

  std::string step_text(int64_t number, const TraceStep& step, bool is_first) {
    const std::vector<TraceMark> marks = marks_at(number);
    std::string text = source_text(number, step, !marks.empty());
    const uint32_t before = is_first ? ~0U : warp_.step(number - 1)->active;
    if (step.active != before) text += detail("active: " + lanes_words(step.active));
    text += accesses_text(step) + changes_text(step);
    if (step.barrier) text += detail("waits for the block's other warps");
    if (!marks.empty()) text += lane_text(step, marks.front().lane);
    return text;
  }

  const Trace& trace_;
  int index_;
  const WarpTrace& warp_;
  TraceLength length_;
  const Style& style_;
  std::map<std::pair<int, int>, int> rows_;  // each variable's last, by function and name
  std::map<std::string, std::vector<std::string>> sources_;
  std::string file_;
};

std::string other_side_text(const Trace& trace, const Style& style) {
  constexpr int64_t kStepsBefore = 2;
  for (const TracedFinding& traced : trace.findings) {
    for (const std::optional<TraceMark>& mark : {traced.own, traced.other}) {
      if (!mark || mark->warp != 1) continue;
      const WarpTrace& warp = trace.warps[1];
      if (warp.step(mark->step) == nullptr) continue;
      return fmt::format("\n{}\n", style.bold("The other side: " + warp_words(warp))) +
             StepPrinter(trace, 1, TraceLength::Short, style)
                 .text(std::max(warp.first_step, mark->step - kStepsBefore), mark->step);
    }
  }
  return "";
}

std::string slow_accesses_text(const Trace& trace) {
  constexpr size_t kMostSlowLines = 3;
  std::vector<SlowAccess> all = slow_accesses(trace, trace.warps.front());
  all.resize(std::min(all.size(), kMostSlowLines));
  std::string text = all.empty() ? "" : "\nSlow accesses:\n";
  for (const SlowAccess& slow : all) {
    text +=
        paragraph(fmt::format("step {}, line {}: {}: {}", slow.step, slow.line.line,
                              access_words(trace, *slow.access), cost_words(trace, *slow.access)),
                  2);
  }
  return text;
}

std::string other_launches_text(const TraceResult& result) {
  constexpr size_t kMostKernels = 6;
  std::vector<std::string> firsts;
  std::set<std::string> seen;
  for (size_t i = 0; i < result.launches.size() && firsts.size() < kMostKernels; ++i) {
    if (seen.insert(result.launches[i]).second)
      firsts.push_back(fmt::format("--launch {} is {}", i + 1, result.launches[i]));
  }
  return firsts.size() > 1 ? paragraph(join(firsts, ", ") + ".", 0) : "";
}

// The first and the last step to print.
std::pair<int64_t, int64_t> steps_to_print(const Trace& trace, TraceLength length) {
  const WarpTrace& warp = trace.warps.front();
  if (length == TraceLength::Whole) return {warp.first_step, warp.last_step()};
  const int64_t around = opening_mark(trace).step - kStepsBeforeAFinding;
  const int64_t first =
      std::max(warp.first_step, std::min(around, warp.last_step() - kStepsInShortText + 1));
  return {first, std::min(warp.last_step(), first + kStepsInShortText - 1)};
}

}  // namespace

std::string trace_text(const TraceResult& result, const TraceCommand& command, TraceLength length,
                       const Style& style) {
  if (!result.trace) {
    const bool was_built = result.verdict != Verdict::CompileError;
    return style.bold(was_built ? "There is nothing to trace, because no kernel was launched."
                                : "There is nothing to trace, because the code does not compile.") +
           "\n" + (was_built ? "" : diagnostics_text(result.diagnostics)) +
           outcome_text(result, style);
  }
  const Trace& trace = *result.trace;
  const WarpTrace& warp = trace.warps.front();
  std::string text = fmt::format("{}: {}, {}\n", style.bold(printable(trace.kernel)),
                                 warp_words(warp), threads_words(trace, warp));
  text += paragraph(launch_words(result), 0) + outcome_text(result, style);
  for (const TracedFinding& traced : trace.findings) {
    if (const std::string why = mark_words(trace, traced); !why.empty()) text += paragraph(why, 6);
  }
  const auto [first, last] = steps_to_print(trace, length);
  if (first <= last) text += "\n" + StepPrinter(trace, 0, length, style).text(first, last);
  text += other_side_text(trace, style) + slow_accesses_text(trace) + "\n";
  for (const std::string& sentence : limit_words(result, warp)) text += paragraph(sentence, 0);
  if (first > 1 || last < warp.total_steps) {
    text += fmt::format(
        "These are steps {} to {} of {}. For others:\n  {}\n", first, last, warp.total_steps,
        printable(command.for_warp(
            result, warp, fmt::format("--from {}", last < warp.total_steps ? last + 1 : 1))));
  }
  return text + other_launches_text(result);
}

}  // namespace warplab
