#include "report/json/explain_json.hpp"

#include <optional>

#include "judge/performance/roofline.hpp"
#include "report/json/profile_json.hpp"
#include "report/json/result_json.hpp"

namespace warplab {
namespace {

Json roofline_json(const std::optional<Roofline>& roofline) {
  constexpr double kPerUsToBillionsPerSecond = 1e-3;
  if (!roofline) return nullptr;
  const auto point_json = [&](const RooflinePoint& point) -> Json {
    return {{"name", point.name},
            {"operations", point.operations},
            {"dram_bytes", point.bytes},
            {"time_us", point.time_us},
            {"intensity", point.intensity()},
            {"gops_per_s", kPerUsToBillionsPerSecond * point.rate()},
            {"roof", name_of(point.roof)},
            {"peak_gops_per_s", kPerUsToBillionsPerSecond * point.peak},
            {"bound", roofline->is_under_slope(point) ? "memory" : "compute"},
            {"share_of_roof", roofline->share_of_roof(point)}};
  };
  return {{"gb_per_s", kPerUsToBillionsPerSecond * roofline->bandwidth},
          {"points", json_list(roofline->points, point_json)}};
}

Json assembly_json(const Assembly& assembly) {
  Json lines = Json::array();
  for (const auto& [kernel, by_line] : assembly.kernels) {
    for (const auto& [place, code] : by_line) {
      lines.push_back({{"kernel", kernel},
                       {"file", place.first},
                       {"line", place.second},
                       {"ptx", code.ptx},
                       {"sass", code.sass}});
    }
  }
  return {{"has_sass", assembly.sass == Assembly::Sass::Included}, {"lines", lines}};
}

}  // namespace

std::string explain_json(const CheckResult& result, const DeviceProfile& device) {
  Json json = result_json(result);
  json["benchmarks"] = json_list(result.explanations, [&](const Explanation& explanation) {
    Json one{{"benchmark", explanation.benchmark}};
    one.update(explanation_json(explanation));
    one["launches"] = launches_json(explanation.launches, device);
    one["roofline"] = roofline_json(roofline_of(explanation, device));
    one["timeline"] = timeline_json(explanation.timeline);
    return one;
  });
  json.update({{"launches", Json::array()}, {"roofline", nullptr}, {"timeline", Json::array()}});
  if (result.explanations.empty()) return dump(json);
  for (const char* field : {"launches", "roofline", "timeline"})
    json[field] = Json(json["benchmarks"][0][field]);
  if (const std::optional<Assembly>& assembly = result.explanations[0].assembly)
    json["assembly"] = assembly_json(*assembly);
  return dump(json);
}

}  // namespace warplab
