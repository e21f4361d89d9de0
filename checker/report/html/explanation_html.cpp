#include "report/html/explanation_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "judge/compile/source.hpp"
#include "model/gpu/occupancy_limits.hpp"
#include "report/html/cause_drawing.hpp"
#include "report/html/highlight.hpp"
#include "report/html/listing_html.hpp"
#include "report/html/roofline_html.hpp"
#include "report/html/timeline_html.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/cause_words.hpp"
#include "report/words/performance_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostListings = 24;

Fields occupancy_fields(const LaunchProfile& launch, const DeviceProfile& device, Prose& prose) {
  const Residency residency = residency_of(launch, device);
  const int most_blocks = static_cast<int>(device.spec.blocks_per_multiprocessor);
  std::vector<Bar> bars;
  for (const Occupancy::Limit resource : kOccupancyResources) {
    const int blocks = blocks_allowed_by(resource, launch, device.spec);
    bars.push_back(
        {resource_words(resource, launch),
         blocks > most_blocks ? fmt::format("over {}", most_blocks) : std::to_string(blocks),
         static_cast<double>(std::min(blocks, most_blocks))});
  }
  const auto warp_places = static_cast<int>(device.spec.threads_per_multiprocessor / 32);
  return {{"words", prose.markup(occupancy_words(launch, device))},
          {"squares",
           unless_empty(cell_fields(residency.blocks * launch.warps_per_block(), warp_places))},
          {"chart", bar_chart(bars, resource_words(residency.limited_by, launch))}};
}

Fields mix_fields(const LaunchProfile& launch, Prose& prose) {
  std::vector<Bar> bars;
  for (const InstructionShare& part : instruction_mix(launch.total()))
    bars.push_back({instruction_kind_words(part.kind), percent_text(part.share), part.share});
  return {{"words", prose.markup(mix_words(launch))}, {"chart", bar_chart(bars)}};
}

}  // namespace

Fields place_fields(const std::string& file, int line, const std::string& anchor) {
  return {{"place", file_and_line(file, line)},
          {"code", highlighted(line_of(file, line))},
          {"anchor", unless_empty(anchor)}};
}

ExplanationHtml::ExplanationHtml(const Explanation& explanation, const DeviceProfile& device)
    : explanation_(explanation),
      device_(device),
      kernels_(summarize_kernels(explanation.launches, device)),
      listed_(std::min(kernels_.size(), kMostListings)) {}

std::string ExplanationHtml::anchor(const std::string& file, int line,
                                    const std::string& kernel) const {
  std::string found;
  for (size_t i = 0; i < listed_; ++i) {
    const LaunchProfile& launch = *kernels_[i].slowest;
    if (found.empty() || launch.kernel == kernel) found = anchor_of(launch, i, file, line);
  }
  return found;
}

Fields ExplanationHtml::cause_fields(const Cause& cause, const std::string& label,
                                     Prose& prose) const {
  const CauseWords words = cause_words(cause);
  const bool has_gain = cause.speedup >= kWorthFixing;
  const auto other_place = [&](const auto& place) {
    return place_fields(place.first, place.second, anchor(place.first, place.second, cause.kernel));
  };
  return {
      {"label", label},
      {"is_warning", cause.kind == CauseKind::DeletedLoads},
      {"title", prose.markup(title_words(cause))},
      {"speedup", unless_empty(has_gain ? speedup_text(cause.speedup) : "")},
      {"in_kernel", unless_empty(kernels_.size() > 1 ? cause.kernel : "")},
      {"own", place_fields(cause.file, cause.line, anchor(cause.file, cause.line, cause.kernel))},
      {"others", unless_empty(field_list(cause.other_lines, other_place))},
      {"evidence", prose.markup(words.evidence)},
      {"figures", cause_figures(cause, prose)},
      {"advice", prose.markup(words.advice)},
      {"gain", unless_empty(gain_words(cause))}};
}

Fields ExplanationHtml::kernel_fields(size_t number, Prose& prose) const {
  const LaunchProfile& launch = *kernels_[number].slowest;
  return {{"kernel", launch.kernel},
          {"launch", prose.markup(launch_words(kernels_[number], device_))},
          {"occupancy", occupancy_fields(launch, device_, prose)},
          {"mix", mix_fields(launch, prose)},
          {"lines", listing_rows(launch, number, explanation_, device_, prose)}};
}

Fields ExplanationHtml::fields(Prose& prose) const {
  FieldList causes;
  for (const Cause& cause : explanation_.causes)
    causes.emplace_back(cause_fields(cause, std::to_string(causes.size() + 1), prose));
  for (const Cause& cause : explanation_.minor_causes)
    causes.emplace_back(cause_fields(cause, "smaller", prose));
  for (const Cause& cause : explanation_.deleted_loads)
    causes.emplace_back(cause_fields(cause, "warning", prose));

  FieldList kernels;
  for (size_t i = 0; i < listed_; ++i) kernels.emplace_back(kernel_fields(i, prose));
  const WordTable table = kernel_table(kernels_, device_);
  const std::optional<Roofline> roofline = roofline_of(explanation_, device_);
  const std::optional<Assembly>& assembly = explanation_.assembly;
  return {{"summary",
           unless_empty(kernels.empty() ? ""
                                        : prose.markup(summary_words(explanation_, device_.name)))},
          {"causes", causes},
          {"roofline", roofline ? Field(roofline_fields(*roofline, prose)) : Field(false)},
          {"timeline", timeline_field(explanation_.timeline)},
          {"kernels", unless_empty(kernels)},
          {"kernel_table", kernels_.size() > 1 || explanation_.benchmark.empty()
                               ? Field(figures_table_fields(table.headings, table.rows))
                               : Field(false)},
          {"assembly", unless_empty(assembly ? prose.markup(assembly_words(*assembly)) : "")}};
}

}  // namespace warplab
