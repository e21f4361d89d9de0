#include "report/text/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/lab/catalog.hpp"
#include "report/text/explanation_text.hpp"
#include "report/text/mismatch_text.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/problem_words.hpp"
#include "report/words/warning_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

struct TimeRow {
  std::string name;
  double time_us;
  std::string remark;
};

std::string time_bars_text(const std::vector<TimeRow>& rows, const Style& style) {
  constexpr int kLongestBar = 24;
  double slowest = 0;
  size_t name_width = 0;
  for (const TimeRow& row : rows) {
    slowest = std::max(slowest, row.time_us);
    name_width = std::max(name_width, row.name.size());
  }
  std::string text;
  for (const TimeRow& row : rows) {
    const long length = std::max(1L, std::lround(kLongestBar * row.time_us / slowest));
    std::string bar;
    for (int i = 0; i < kLongestBar; ++i) bar += i < length ? "█" : " ";
    const std::string line = fmt::format("{:<{}} {:>9}   {}   {}", row.name, name_width,
                                         duration_text(row.time_us), bar, row.remark);
    text += "  " + (row.name == "yours" ? style.bold(trim(line)) : std::string(trim(line))) + "\n";
  }
  return text;
}

std::string times(double ratio) { return fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 1); }

std::string speeds_text(const CheckResult& result, const Style& style) {
  const std::vector<Speed>& speeds = result.speeds;
  const Speed& speed = speeds.front();
  const std::string spread = speed.measured ? fmt::format(" (±{:.1f}%)", 100 * speed.spread) : "";
  std::string text = "\n  " + speed.name +
                     (speed.measured ? "\n"
                                     : ": estimated for the " + printable(result.estimated_for) +
                                           ", not measured\n");
  text += time_bars_text(
      {{"yours", speed.time_us,
        fmt::format("{} the reference{}, {} the starter", times(speed.speedup_vs_reference), spread,
                    times(speed.speedup_vs_starter))},
       {"starter", speed.starter_us, ""},
       {"reference", speed.reference_us, ""},
       {"floor", speed.floor_us, "just moving the job's bytes"}},
      style);
  text += fmt::format("  Yours moves those bytes at {:.0f} GB/s, {:.0f}% of the floor's speed.\n",
                      speed.gigabytes_per_second(), 100 * speed.share_of_floor());
  for (size_t i = 1; i < speeds.size(); ++i) {
    text += fmt::format("  Also {}: {}, {} the reference.\n", speeds[i].name,
                        duration_text(speeds[i].time_us), times(speeds[i].speedup_vs_reference));
  }
  for (const std::string& note : notes_words(speed.notes)) text += paragraph(note, 2);
  return text;
}

std::string heading(const CheckResult& result, const Style& style) {
  const bool correct = result.verdict == Verdict::Correct;
  const std::string verdict =
      correct ? style.good("correct") + " (" + counted(result.cases, "case") + ")"
              : style.bad(name_of(result.verdict));
  return fmt::format(
      "{}   {}   {}\n  {}\n", style.bold(result.lab), verdict, result.device_name,
      style.faint(printable(display_path(result.file)) +
                  (result.source_hash.empty() ? "" : fmt::format(", --seed {}", result.seed))));
}

}  // namespace

std::string diagnostics_text(const Diagnostics& found) {
  const std::string diagnostics = diagnostics_words(found);
  if (diagnostics.empty()) return "";
  const std::string here = fs::current_path().string() + "/";
  return "\n" +
         quoted_lines(here.size() > 2 ? replace_all(diagnostics, here, "") : diagnostics, 2, 30);
}

std::string notes_text(const std::vector<Note>& notes) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes_words(notes)) text += paragraph(note, 2);
  return text;
}

std::string source_line_text(const std::string& file, int line, const Style& style) {
  const std::string place = file_and_line(file, line);
  return fmt::format("  {}   {}\n", style.bold(printable(place)),
                     printable(line_of(file, line).substr(0, 160)));
}

std::string outcome_text(const Outcome& outcome, const Style& style) {
  std::string text;
  for (const Finding& finding : outcome.findings) {
    text += "\n" + source_line_text(finding.file, finding.line, style);
    const std::string count = finding.count > 1 ? fmt::format(", {} times", finding.count) : "";
    text +=
        paragraph(fmt::format("{}{}: {}", name_of(finding.kind), count, finding_words(finding)), 6);
    if (const ThreadLocation* other = finding.other_line())
      text += "    " + source_line_text(other->file, other->line, style);
  }
  constexpr size_t kMostWarnings = 6;
  for (size_t i = 0; i < std::min(outcome.warnings.size(), kMostWarnings); ++i) {
    const Warning& warning = outcome.warnings[i];
    text += "\n" + source_line_text(warning.place.file, warning.place.line, style) +
            paragraph(fmt::format("warning, {}: {}", warning.kind(), warning_words(warning)), 6);
  }
  if (outcome.warnings.size() > kMostWarnings)
    text += fmt::format("\n  The JSON has {} more.\n", outcome.warnings.size() - kMostWarnings);
  if (outcome.problem) text += "\n" + paragraph(problem_words(outcome.problem), 2);
  return text;
}

namespace {

std::string evidence_text(const CheckResult& result, const Style& style) {
  std::string text = diagnostics_text(result.diagnostics);
  text += outcome_text(result, style);
  if (result.mismatch) text += "\n" + mismatch_text(*result.mismatch, style);
  if (!result.printed.empty())
    text += "\n  Your code printed:\n" + quoted_lines(result.printed, 4, 20);
  if (!result.speeds.empty()) text += speeds_text(result, style);
  return text;
}

std::string advice_text(const CheckResult& result, const Style& style) {
  std::string text;
  if (!result.explanations.empty()) {
    const Explanation& explanation = result.explanations[0];
    text += explanation.at_floor ? "\n  It is at the floor: there is nothing left to fix.\n"
                                 : causes_text(explanation, 1, style);
  }
  return text + targets_text(result, style);
}

std::string goal_text(const ReferenceGoal& goal) {
  std::vector<std::string> parts;
  if (goal.times_starter > 0) parts.push_back(fmt::format("{:g}× the starter", goal.times_starter));
  if (goal.share_of_libraries > 0)
    parts.push_back(fmt::format("{:.0f}% of the library's speed", 100 * goal.share_of_libraries));
  if (goal.share_of_floor > 0 || parts.empty())
    parts.push_back(fmt::format("{:.0f}% of the floor's speed", 100 * goal.share_of_floor));
  return join(parts, " and ") + (goal.on_every_benchmark ? " on every benchmark" : "");
}

}  // namespace

std::string verdict_text(const CheckResult& result, const Style& style) {
  return heading(result, style) + evidence_text(result, style);
}

std::string feedback_text(const CheckResult& result) {
  return evidence_text(result, Style()) + advice_text(result, Style()) + notes_text(result.notes);
}

std::string check_text(const CheckResult& result, const Style& style) {
  std::string text = verdict_text(result, style) + advice_text(result, style);
  const std::string word = short_name(result.lab);
  if (result.verdict != Verdict::Correct) {
    text += "\n  next: " + command_text("hint " + word) + "\n";
  } else if (!result.complete()) {
    text += fmt::format("  next: {} for every cause, or `hint {}`\n",
                        command_text("explain " + word), word);
  }
  return text + notes_text(result.notes);
}

std::string photo_text(const CheckResult& result, const std::string& written, const Style& style) {
  return verdict_text(result, style) + notes_text(result.notes) +
         (written.empty() ? "" : "\n  The picture is in " + printable(written) + "\n");
}

std::string calibration_text(const DeviceProfile& device, const fs::path& file) {
  const std::string path = printable(display_path(file));
  return fmt::format(
      "{}: {} multiprocessors at {:.0f} MHz, and {:.0f} GB/s from DRAM.\nFor estimates on this "
      "GPU, on any machine: {}\n",
      device.name, device.spec.multiprocessors, device.clock_mhz, device.dram_bytes_per_us / 1000,
      command_text("explain 1 --profile " + path));
}

std::string early_finding_text(const Finding& finding, const Style& style) {
  Outcome so_far;
  so_far.add(finding);
  so_far.findings[0].count = 1;
  return outcome_text(so_far, style);
}

std::string run_progress_text(const RunProgress& progress, double seconds, const Style& style) {
  return style.faint(fmt::format("lab run: {:.0f} s so far, at block {} of {} in launch {} ({})",
                                 seconds, progress.blocks_started + 1, progress.blocks,
                                 progress.launch, printable(progress.kernel))) +
         "\n";
}

std::string bench_text(const BenchResult& result, const Style& style) {
  std::string text;
  for (const BenchmarkTimes& benchmark : result.benchmarks) {
    std::vector<TimeRow> rows;
    const auto add = [&](const std::string& name, double time_us) {
      rows.push_back(
          {name, time_us,
           fmt::format("{:>5} the starter, {:3.0f}% of the floor's speed",
                       times(benchmark.starter_us / time_us), 100 * benchmark.floor_us / time_us)});
    };
    add("starter", benchmark.starter_us);
    for (const NamedTime& step : benchmark.steps) add(step.name, step.time_us);
    add("reference", benchmark.reference_us);
    add("floor", benchmark.floor_us);
    for (const NamedTime& peer : benchmark.peers) add(peer.name, peer.time_us);
    text += fmt::format("{}   {}\n{}", style.bold(result.lab), benchmark.name,
                        time_bars_text(rows, style));
    if (&benchmark == &result.benchmarks.front()) {
      const std::string goal = goal_text(result.goal);
      text += fmt::format("  {} the reference reaches {} (its target on an H100)\n",
                          style.tick(result.at_target()), goal);
      if (!benchmark.peers.empty() && result.goal.share_of_libraries == 0) {
        text += fmt::format("  {} the reference is ahead of every library\n",
                            style.tick(result.ahead_of_peers()));
      }
      for (const std::string& note : notes_words(result.notes)) text += paragraph(note, 2);
    }
    text += "\n";
  }
  return text;
}

}  // namespace warplab
