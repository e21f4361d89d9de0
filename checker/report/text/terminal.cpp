#include "report/text/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "report/text/explanation_text.hpp"
#include "report/text/follow_up_text.hpp"
#include "report/text/mismatch_text.hpp"
#include "report/text/speed_text.hpp"
#include "report/words/compiler_words.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/problem_words.hpp"
#include "report/words/warning_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string cases_remark(const CheckResult& result) {
  if (result.only_case) return fmt::format(" (only case {})", *result.only_case);
  if (result.verdict == Verdict::Correct) return " (" + counted(result.cases, "case") + ")";
  if (result.verdict != Verdict::Wrong || result.failed_cases() == 0) return "";
  return fmt::format(" ({} of {} failed)", result.failed_cases(), counted(result.cases, "case"));
}

// What the cases printed: the case that failed first, or else the first few that printed anything.
std::string printed_text(const CheckResult& result) {
  constexpr size_t kMostCases = 3;
  const size_t most_lines = result.only_case ? 200 : 10;
  if (result.case_results.empty() && !result.printed.empty())
    return "\n  Your code printed:\n" + quoted_lines(result.printed, 4, most_lines);
  std::vector<const CaseResult*> printers;
  for (const CaseResult& one : result.case_results) {
    if (!one.printed.empty()) printers.push_back(&one);
  }
  const size_t count = printers.size();
  const auto failed = std::find_if(printers.begin(), printers.end(), [&](const CaseResult* one) {
    return one->number == first_failed_case(result);
  });
  if (failed != printers.end()) printers = {*failed};
  printers.resize(std::min(printers.size(), kMostCases));

  std::string text;
  for (const CaseResult* one : printers) {
    text += "\n" +
            paragraph("Your code printed this in " + case_words(one->number, one->name) + ":", 2) +
            quoted_lines(one->printed, 4, most_lines);
  }
  if (count == printers.size()) return text;
  return text +
         paragraph(fmt::format("It also printed in {}. Add `--case N` to see what one case prints.",
                               counted(count - printers.size(), "other case")),
                   2);
}

std::string heading(const CheckResult& result, const Style& style) {
  const std::string name = name_of(result.verdict);
  const std::string verdict =
      (result.verdict == Verdict::Correct ? style.good(name) : style.bad(name)) +
      cases_remark(result);
  return fmt::format(
      "{}   {}   {}\n  {}\n", style.bold(result.lab), verdict, result.device_name,
      style.faint(printable(display_path(result.file)) +
                  (result.source_hash.empty() ? "" : fmt::format(", --seed {}", result.seed))));
}

}  // namespace

std::string diagnostics_text(const Diagnostics& found) {
  const std::string lines = compiler_lines(found);
  if (lines.empty()) return "";
  const std::string here = fs::current_path().string() + "/";
  std::string text =
      "\n" + quoted_lines(here.size() > 2 ? replace_all(lines, here, "") : lines, 2, 30);
  for (const std::string& advice : compiler_advice(lines)) text += "\n" + paragraph(advice, 2);
  return text;
}

std::string notes_text(const std::vector<Note>& notes) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes_words(notes)) text += paragraph(note, 2);
  return text;
}

std::string source_line_text(const std::string& file, int line, const Style& style) {
  // A finding's other line is indented by four more columns.
  constexpr size_t kMargins = 2 + 3 + 4;
  constexpr size_t kLeastRoom = 20;
  const std::string place = printable(file_and_line(file, line));
  const size_t room =
      text_width() - std::min(columns_of(place) + kMargins, text_width() - kLeastRoom);
  return fmt::format("  {}   {}\n", style.bold(place),
                     shortened(printable(line_of(file, line)), room));
}

std::string outcome_text(const Outcome& outcome, const Style& style) {
  std::string text;
  for (const Finding& finding : outcome.findings) {
    text += "\n" + source_line_text(finding.file, finding.line, style);
    const std::string count = finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "";
    text += paragraph(
        fmt::format("{}{}: {}.", name_of(finding.kind), count, finding_words(finding)), 6);
    if (const ThreadLocation* other = finding.other_line())
      text += "    " + source_line_text(other->file, other->line, style);
  }
  constexpr size_t kMostWarnings = 6;
  for (size_t i = 0; i < std::min(outcome.warnings.size(), kMostWarnings); ++i) {
    const Warning& warning = outcome.warnings[i];
    text += "\n" + source_line_text(warning.place.file, warning.place.line, style) +
            paragraph(fmt::format("warning ({}): {}.", warning.kind(), warning_words(warning)), 6);
  }
  if (outcome.warnings.size() > kMostWarnings)
    text +=
        "\n" + paragraph(fmt::format("That leaves out {}. --json lists them all.",
                                     counted(outcome.warnings.size() - kMostWarnings, "warning")),
                         2);
  if (outcome.problem) text += "\n" + paragraph(problem_words(outcome.problem), 2);
  return text;
}

namespace {

std::string evidence_text(const CheckResult& result, const Style& style) {
  std::string text = diagnostics_text(result.diagnostics);
  text += outcome_text(result, style);
  if (result.case_view && !result.case_results.empty()) {
    text += "\n" + case_view_text(*result.case_view, result.case_results[0], style);
  } else if (result.mismatch) {
    text += "\n" + mismatch_text(*result.mismatch, style);
  }
  text += printed_text(result);
  if (!result.speeds.empty()) text += speeds_text(result, style);
  return text;
}

// For a kernel that is estimated to be at the floor.
const char* near_floor_words(const CheckResult& result) {
  if (result.speeds.empty() || result.meets_stretch_goal())
    return "Your kernel runs at about the hardware's limit, so there is nothing left to fix.";
  if (result.speeds[0].measured && result.speeds[0].share_of_floor() < 0.75)
    return "The simulator expected your kernel to run at about the hardware's limit, so it cannot "
           "say why the measured time is longer. NVIDIA's profiler, Nsight Compute, may show why.";
  return "Your kernel runs at about the hardware's limit, so there is little left to gain.";
}

std::string advice_text(const CheckResult& result, const Style& style) {
  std::string text;
  if (!result.explanations.empty()) {
    const Explanation& explanation = result.explanations[0];
    text += explanation.at_floor ? "\n" + paragraph(near_floor_words(result), 2)
                                 : causes_text(explanation, 1, style);
  }
  return text + targets_text(result, style);
}

}  // namespace

std::string verdict_text(const CheckResult& result, const Style& style) {
  return heading(result, style) + evidence_text(result, style);
}

std::string feedback_text(const CheckResult& result) {
  return evidence_text(result, Style()) + advice_text(result, Style()) + notes_text(result.notes);
}

std::string check_text(const CheckResult& result, const Style& style) {
  return verdict_text(result, style) + advice_text(result, style) + changes_text(result, style) +
         notes_text(result.notes) + next_steps_text(result, style);
}

std::string photo_text(const CheckResult& result, const std::string& written, const Style& style) {
  return verdict_text(result, style) + notes_text(result.notes) +
         (written.empty() ? "" : "\n  The picture was written to " + printable(written) + "\n");
}

std::string calibration_text(const DeviceProfile& device, const fs::path& file) {
  const std::string path = printable(display_path(file));
  return fmt::format(
      "The {} has {} multiprocessors at {:.0f} MHz, and reads {:.0f} GB/s from its memory.\nTo "
      "estimate times for this GPU on any machine, run: {}\n",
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

}  // namespace warplab
