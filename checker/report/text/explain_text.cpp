#include "report/text/explain_text.hpp"

#include <fmt/format.h>

#include "report/text/explanation_text.hpp"
#include "report/text/terminal.hpp"
#include "report/words/cause_words.hpp"

namespace warplab {

std::string explain_text(const CheckResult& result, const DeviceProfile& device,
                         const Style& style) {
  std::string text = verdict_text(result, style);
  if (!result.explanations.empty()) {
    const Explanation& explanation = result.explanations[0];
    text += "\n" + paragraph(summary_words(explanation, device.name), 2) +
            causes_text(explanation, 3, style);
    if (!explanation.at_floor) {
      text += counters_text(explanation.launches, device, style) +
              counters_legend(explanation.launches, device, style);
    }
  }
  return text + targets_text(result, style) + notes_text(result.notes);
}

std::string run_text(const RunResult& result, const Style& style) {
  const char* verdict = name_of(result.verdict);
  std::string text = diagnostics_text(result.diagnostics) + outcome_text(result, style);
  const Explanation& explanation = result.explanation;
  if (result.verdict == Verdict::Correct && !explanation.launches.empty()) {
    text += "\n" + paragraph(summary_words(explanation, result.profile.name), 2) +
            causes_text(explanation, 3, style);
  } else if (result.verdict == Verdict::Correct) {
    text += causes_text(explanation, 3, style);
  }
  text += notes_text(result.notes);
  return fmt::format("{}{}lab run: {}, on the simulator\n", text, text.empty() ? "" : "\n",
                     result.verdict == Verdict::Correct ? style.good(verdict) + " (no findings)"
                                                        : style.bad(verdict));
}

}  // namespace warplab
