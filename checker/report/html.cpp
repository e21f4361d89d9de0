#include "report/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compile/source.hpp"
#include "report/explanation_text.hpp"
#include "report/listing_html.hpp"
#include "report/markup.hpp"
#include "report/mismatch_html.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostListings = 24;

std::string place_html(const std::string& file, int line, const std::string& anchor = "") {
  const std::string place = escaped(fmt::format("{}:{}", fs::path(file).filename().string(), line));
  return fmt::format("<p>{} <code>{}</code></p>",
                     anchor.empty() ? place : fmt::format("<a href=\"#{}\">{}</a>", anchor, place),
                     escaped(line_of(file, line)));
}

std::string outcome_html(const Outcome& outcome, const std::string& diagnostics) {
  std::string html =
      diagnostics.empty() ? "" : "<pre>" + escaped(quoted_lines(diagnostics, 0, 200)) + "</pre>\n";
  for (const Finding& finding : outcome.findings) {
    const Culprit* other = finding.other_place();
    html +=
        fmt::format("<div class=\"card finding\"><h3>{}</h3>{}{}{}</div>\n", escaped(finding.kind),
                    place_html(finding.file, finding.line), paragraph_html(finding.message),
                    other != nullptr ? place_html(other->file, other->line) : "");
  }
  html += paragraph_html(outcome.problem);
  for (const std::string& note : outcome.notes) html += paragraph_html(note);
  return html;
}

std::string ladder_html(const std::string& heading,
                        std::vector<std::pair<std::string, double>> rungs) {
  std::stable_sort(rungs.begin(), rungs.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<Bar> bars;
  bars.reserve(rungs.size());
  for (const auto& [name, time_us] : rungs)
    bars.push_back({name == "yours" ? "<b>yours</b>" : name, duration_text(time_us), time_us});
  return "<h2>" + escaped(heading) + "</h2>" + bars_html(bars);
}

std::string explanation_html(const Explanation& explanation, const DeviceProfile& device) {
  const std::vector<const LaunchProfile*> launches =
      notable_launches(explanation.launches, device, kMostListings);
  std::string html =
      "<h2>Where the time goes</h2>" + paragraph_html(summary_words(explanation, device.name));
  const auto add_card = [&](const Cause& cause, const std::string& label, const std::string& gain) {
    std::string anchor;
    for (size_t i = 0; i < launches.size(); ++i) {
      if (launches[i]->kernel == cause.kernel)
        anchor = anchor_of(*launches[i], i, cause.file, cause.line);
    }
    html +=
        fmt::format("<div class=\"card\"><h3>{}</h3>{}{}{}</div>\n",
                    escaped(label + title_words(cause)), place_html(cause.file, cause.line, anchor),
                    paragraph_html(cause.evidence), paragraph_html(cause.cure + " " + gain));
  };
  for (size_t i = 0; i < explanation.causes.size(); ++i)
    add_card(explanation.causes[i], fmt::format("{}. ", i + 1), gain_words(explanation.causes[i]));
  for (const Cause& cause : explanation.minor_causes)
    add_card(cause, "Smaller: ", gain_words(cause));
  for (const Cause& cause : explanation.deleted_loads) add_card(cause, "Beware: ", "");
  for (size_t i = 0; i < launches.size(); ++i)
    html += listing_html(*launches[i], i, explanation.causes, device);
  return html;
}

std::string heading_html(const std::string& name, Verdict verdict, const std::string& file) {
  return fmt::format("<h1>{}: {}</h1><p class=\"faint\">{}, on the simulator</p>\n", escaped(name),
                     name_of(verdict), escaped(display_path(file)));
}

}  // namespace

std::string check_html(const CheckResult& result, const DeviceProfile& device) {
  std::string html = outcome_html(result, result.diagnostics);
  if (!result.printed.empty())
    html += "<p>Your code printed:</p><pre>" + escaped(quoted_lines(result.printed, 0, 20)) +
            "</pre>\n";
  if (result.clearest_mismatch) html += mismatch_html(*result.clearest_mismatch);
  if (!result.speeds.empty()) {
    const Speed& speed = result.speeds[0];
    html +=
        ladder_html((speed.measured ? "Measured times for " : "Estimated times for ") + speed.name,
                    {{"starter", speed.starter_us},
                     {"yours", speed.time_us},
                     {"reference", speed.reference_us},
                     {"floor", speed.floor_us}});
  }
  for (const TargetResult& target : result.targets) {
    if (target.value)
      html += paragraph_html(
          fmt::format("{} {}", target.met() ? "✓ Met:" : "✗ Missed:", target_words(target)));
  }
  if (!result.explanations.empty()) html += explanation_html(result.explanations[0], device);
  return html;
}

std::string explain_html(const CheckResult& result, const DeviceProfile& device) {
  return page(result.lab,
              heading_html(result.lab, result.verdict, result.file) + check_html(result, device));
}

std::string run_html(const RunResult& result, const fs::path& main_file) {
  const std::string name = main_file.filename().string();
  std::string html =
      heading_html(name, result.verdict, main_file) + outcome_html(result, result.diagnostics);
  const Explanation& explanation = result.explanation;
  if (!explanation.launches.empty()) {
    html += ladder_html("Estimated time of all launches",
                        {{"yours", explanation.estimate.time_us}, {"floor", explanation.floor_us}});
    html += explanation_html(explanation, result.profile);
  }
  return page(name, html);
}

}  // namespace warplab
