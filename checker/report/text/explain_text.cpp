#include "report/text/explain_text.hpp"

#include <fmt/format.h>

#include <optional>

#include "report/text/explanation_text.hpp"
#include "report/text/kernel_text.hpp"
#include "report/text/roofline_text.hpp"
#include "report/text/terminal.hpp"
#include "report/text/timeline_text.hpp"
#include "report/words/cause_words.hpp"

namespace warplab {
namespace {

std::string summary_text(const Explanation& explanation, const DeviceProfile& device) {
  return explanation.launches.empty()
             ? ""
             : "\n" + paragraph(summary_words(explanation, device.name), 2);
}

}  // namespace

std::string explain_text(const CheckResult& result, const DeviceProfile& device,
                         const Style& style) {
  std::string text = verdict_text(result, style);
  if (result.explanations.empty())
    return text + targets_text(result, style) + notes_text(result.notes);

  const Explanation& explanation = result.explanations[0];
  text += summary_text(explanation, device) + causes_text(explanation, kCausesShown, style);
  if (const std::optional<Roofline> roofline = roofline_of(explanation, device))
    text += roofline_text(*roofline, style);
  text += timeline_text(explanation.timeline, style) +
          kernels_text(explanation.launches, device, style);
  if (explanation.assembly) text += assembly_text(*explanation.assembly, style);
  text += targets_text(result, style) + notes_text(result.notes);
  if (explanation.assembly) return text;
  return text + "\n" +
         style.faint(paragraph("Add --ptx to see the instructions of each line, or --html PATH for "
                               "a page with drawings.",
                               2));
}

std::string run_text(const RunResult& result, const Style& style) {
  const char* verdict = name_of(result.verdict);
  const Explanation& explanation = result.explanation;
  std::string text = diagnostics_text(result.diagnostics) + outcome_text(result, style);
  if (result.verdict == Verdict::Correct)
    text +=
        summary_text(explanation, result.profile) + causes_text(explanation, kCausesShown, style);
  text += notes_text(result.notes) + kernel_table_text(explanation.launches, result.profile, style);
  return fmt::format("{}{}lab run: {}, on the simulator\n", text, text.empty() ? "" : "\n",
                     result.verdict == Verdict::Correct ? style.good(verdict) + " (no findings)"
                                                        : style.bad(verdict));
}

}  // namespace warplab
