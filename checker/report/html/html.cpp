#include "report/html/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/compile/source.hpp"
#include "report/html/listing_html.hpp"
#include "report/html/mismatch_html.hpp"
#include "report/html/timeline_html.hpp"
#include "report/text/explanation_text.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/problem_words.hpp"
#include "report/words/warning_words.hpp"

namespace warplab {
namespace {

constexpr size_t kMostListings = 24;

Fields place_fields(const std::string& file, int line, const std::string& anchor = "") {
  return {{"place", file_and_line(file, line)},
          {"code", line_of(file, line)},
          {"anchor", unless_empty(anchor)}};
}

Fields finding_fields(const Finding& finding) {
  const ThreadLocation* other = finding.other_line();
  return {
      {"kind", name_of(finding.kind)},
      {"own", place_fields(finding.file, finding.line)},
      {"message", finding_words(finding)},
      {"other", other != nullptr ? Field(place_fields(other->file, other->line)) : Field(false)}};
}

Fields warning_fields(const Warning& warning) {
  return {{"kind", warning.kind()},
          {"own", place_fields(warning.place.file, warning.place.line)},
          {"message", warning_words(warning)}};
}

Fields outcome_fields(const Outcome& outcome, const Diagnostics& diagnostics) {
  return {{"diagnostics", unless_empty(quoted_lines(diagnostics_words(diagnostics), 0, 200))},
          {"findings", field_list(outcome.findings, finding_fields)},
          {"warnings", field_list(outcome.warnings, warning_fields)},
          {"problem", unless_empty(problem_words(outcome.problem))},
          {"notes", field_list(notes_words(outcome.notes))}};
}

void add_times(Fields& fields, const std::string& heading, std::vector<Bar> bars) {
  std::stable_sort(bars.begin(), bars.end(),
                   [](const Bar& a, const Bar& b) { return a.length > b.length; });
  for (Bar& bar : bars) bar.figure = duration_text(bar.length);
  fields.emplace("times_heading", heading);
  fields.emplace("times", bar_chart(bars, "yours"));
}

Fields explanation_fields(const Explanation& explanation, const DeviceProfile& device) {
  const std::vector<const LaunchProfile*> launches =
      notable_launches(explanation.launches, device, kMostListings);
  FieldList causes;
  const auto add_cause = [&](const Cause& cause, const std::string& label) {
    std::string anchor;
    for (size_t i = 0; i < launches.size(); ++i) {
      if (launches[i]->kernel == cause.kernel)
        anchor = anchor_of(*launches[i], i, cause.file, cause.line);
    }
    const CauseWords words = cause_words(cause);
    causes.emplace_back(Fields{{"title", label + title_words(cause)},
                               {"own", place_fields(cause.file, cause.line, anchor)},
                               {"evidence", words.evidence},
                               {"advice", words.advice},
                               {"gain", gain_words(cause)}});
  };
  for (size_t i = 0; i < explanation.causes.size(); ++i)
    add_cause(explanation.causes[i], fmt::format("{}. ", i + 1));
  for (const Cause& cause : explanation.minor_causes) add_cause(cause, "Smaller: ");
  for (const Cause& cause : explanation.deleted_loads) add_cause(cause, "Beware: ");

  FieldList listings;
  for (size_t i = 0; i < launches.size(); ++i)
    listings.emplace_back(listing_fields(*launches[i], i, explanation.causes, device));
  return {{"summary", summary_words(explanation, device.name)},
          {"causes", causes},
          {"listings", listings}};
}

Fields check_fields(const CheckResult& result, const DeviceProfile& device) {
  Fields fields = outcome_fields(result, result.diagnostics);
  fields.emplace("printed", unless_empty(quoted_lines(result.printed, 0, 20)));
  if (result.clearest_mismatch)
    fields.emplace("mismatch", mismatch_fields(*result.clearest_mismatch));
  if (!result.speeds.empty()) {
    const Speed& speed = result.speeds[0];
    add_times(fields,
              (speed.measured ? "Measured times for " : "Estimated times for ") + speed.name,
              {{"starter", "", speed.starter_us},
               {"yours", "", speed.time_us},
               {"reference", "", speed.reference_us},
               {"floor", "", speed.floor_us}});
  }
  FieldList targets;
  for (const TargetResult& target : result.targets) {
    if (target.value)
      targets.emplace_back(Fields{{"met", target.met()}, {"target", target_words(target)}});
  }
  if (!targets.empty() && !result.is_fast_enough())
    targets.emplace_back(Fields{{"met", false}, {"target", speed_requirement_words(result)}});
  fields.emplace("targets", targets);
  if (!result.explanations.empty())
    fields.emplace("explanation", explanation_fields(result.explanations[0], device));
  return fields;
}

std::string result_page(Fields fields, const std::string& name, Verdict verdict,
                        const fs::path& file) {
  fields.emplace(
      "heading",
      Fields{{"name", name}, {"verdict", name_of(verdict)}, {"file", display_path(file)}});
  return render_page(name, render("result.html", std::move(fields)));
}

}  // namespace

std::string check_html(const CheckResult& result, const DeviceProfile& device) {
  return render("result.html", check_fields(result, device));
}

std::string explain_html(const CheckResult& result, const DeviceProfile& device) {
  return result_page(check_fields(result, device), result.lab, result.verdict, result.file);
}

std::string run_html(const RunResult& result, const fs::path& main_file) {
  Fields fields = outcome_fields(result, result.diagnostics);
  fields.emplace("timeline", timeline_field(result.timeline));
  const Explanation& explanation = result.explanation;
  if (!explanation.launches.empty()) {
    add_times(fields, "Estimated time of all launches",
              {{"yours", "", explanation.estimate.time_us}, {"floor", "", explanation.floor_us}});
    fields.emplace("explanation", explanation_fields(explanation, result.profile));
  }
  return result_page(std::move(fields), main_file.filename(), result.verdict, main_file);
}

}  // namespace warplab
