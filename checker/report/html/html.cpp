#include "report/html/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "report/html/explanation_html.hpp"
#include "report/html/mismatch_html.hpp"
#include "report/text/style.hpp"
#include "report/words/cause_words.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/performance_words.hpp"
#include "report/words/problem_words.hpp"
#include "report/words/warning_words.hpp"

namespace warplab {
namespace {

// Collects the fields of the template result.html.
class ResultPage {
 public:
  // `explanation` may be null.
  ResultPage(const Outcome& outcome, const Diagnostics& diagnostics, const Explanation* explanation,
             const DeviceProfile& device) {
    if (explanation != nullptr) {
      fields_.emplace("explanation", explanation_.emplace(*explanation, device).fields(prose_));
    }
    const auto finding = [&](const Finding& one) { return finding_fields(one); };
    const auto warning = [&](const Warning& one) {
      return Fields{{"kind", one.kind()},
                    {"own", place(one.place.file, one.place.line)},
                    {"message", prose_.markup(warning_words(one))}};
    };
    const auto note = [&](const std::string& words) { return prose_.markup(words); };
    fields_.insert(
        {{"diagnostics", unless_empty(quoted_lines(diagnostics_words(diagnostics), 0, 200))},
         {"findings", field_list(outcome.findings, finding)},
         {"warnings", field_list(outcome.warnings, warning)},
         {"problem", unless_empty(prose_.markup(problem_words(outcome.problem)))},
         {"notes", field_list(notes_words(outcome.notes), note)}});
  }

  void add_check(const CheckResult& result) {
    fields_.emplace("printed", unless_empty(quoted_lines(result.printed, 0, 20)));
    if (result.clearest_mismatch)
      fields_.emplace("mismatch", mismatch_fields(*result.clearest_mismatch));
    if (!result.speeds.empty()) add_times(result.speeds[0]);
    fields_.insert(
        {{"targets", unless_empty(target_fields(result))}, {"complete", result.complete()}});
  }

  // The body alone.
  std::string body() {
    fields_.emplace("terms", prose_.definitions());
    return render("result.html", fields_);
  }

  std::string whole(const std::string& name, Verdict verdict, const fs::path& file) {
    fields_.emplace("heading", Fields{{"name", name},
                                      {"verdict", name_of(verdict)},
                                      {"is_correct", verdict == Verdict::Correct},
                                      {"file", display_path(file)}});
    return render_page(name, body());
  }

 private:
  Fields place(const std::string& file, int line) const {
    return place_fields(file, line, explanation_ ? explanation_->anchor(file, line) : "");
  }

  Fields finding_fields(const Finding& finding) {
    const ThreadLocation* other = finding.other_line();
    return {{"kind", name_of(finding.kind)},
            {"own", place(finding.file, finding.line)},
            {"message", prose_.markup(finding_words(finding))},
            {"other", other != nullptr ? Field(place(other->file, other->line)) : Field(false)}};
  }

  void add_times(const Speed& speed) {
    std::vector<Bar> bars{{"starter", "", speed.starter_us},
                          {"yours", "", speed.time_us},
                          {"reference", "", speed.reference_us},
                          {"floor", "", speed.floor_us}};
    std::stable_sort(bars.begin(), bars.end(),
                     [](const Bar& a, const Bar& b) { return a.length > b.length; });
    for (Bar& bar : bars) bar.figure = duration_text(bar.length);
    fields_.emplace("times", bar_chart(bars, "yours"));
    fields_.emplace("times_caption",
                    prose_.markup(fmt::format(
                        "{} times for the benchmark ({}). Shorter is better. The starter "
                        "is where you began, the reference is our solution, and the floor "
                        "is about the best that any code could do.",
                        speed.measured ? "Measured" : "Estimated", speed.name)));
  }

  Fields goal_fields(const char* state, const std::string& words) {
    return {{state, true}, {"target", prose_.markup(words)}};
  }

  FieldList target_fields(const CheckResult& result) {
    FieldList targets;
    const auto line_fields = [&](const TargetLines::Line& line) {
      Fields fields = place(line.file, line.line);
      fields.emplace("share", percent_text(line.share));
      return fields;
    };
    for (const TargetResult& target : result.targets) {
      if (!target.value) continue;
      Fields fields = goal_fields(target.met() ? "met" : "missed", target_words(target));
      if (target.missed() && !target.lines.largest.empty()) {
        fields.emplace("behind", Fields{{"words", target_lines_words(target)},
                                        {"lines", field_list(target.lines.largest, line_fields)}});
      }
      targets.emplace_back(fields);
    }
    if (targets.empty()) return targets;
    if (!result.is_fast_enough())
      targets.emplace_back(goal_fields("missed", speed_requirement_words(result)));
    if (!result.speeds.empty()) {
      targets.emplace_back(goal_fields(result.meets_stretch_goal() ? "met" : "optional",
                                       stretch_goal_words(result)));
    }
    return targets;
  }

  Prose prose_;
  std::optional<ExplanationHtml> explanation_;
  Fields fields_;
};

ResultPage check_page(const CheckResult& result, const DeviceProfile& device) {
  ResultPage page(result, result.diagnostics,
                  result.explanations.empty() ? nullptr : &result.explanations.front(), device);
  page.add_check(result);
  return page;
}

}  // namespace

std::string check_html(const CheckResult& result, const DeviceProfile& device) {
  return check_page(result, device).body();
}

std::string explain_html(const CheckResult& result, const DeviceProfile& device) {
  return check_page(result, device).whole(result.lab, result.verdict, result.file);
}

std::string run_html(const RunResult& result, const fs::path& main_file) {
  const Explanation& explanation = result.explanation;
  const bool used_the_gpu = !explanation.launches.empty() || !explanation.timeline.empty();
  return ResultPage(result, result.diagnostics, used_the_gpu ? &explanation : nullptr,
                    result.profile)
      .whole(main_file.filename(), result.verdict, main_file);
}

}  // namespace warplab
