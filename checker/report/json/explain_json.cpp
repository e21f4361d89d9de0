#include "report/json/explain_json.hpp"

#include "report/json/profile_json.hpp"
#include "report/json/result_json.hpp"

namespace warplab {

std::string explain_json(const CheckResult& result, const DeviceProfile& device) {
  Json json = result_json(result);
  json["benchmarks"] = json_list(result.explanations, [&](const Explanation& explanation) {
    Json one{{"benchmark", explanation.benchmark}};
    one.update(explanation_json(explanation));
    one["launches"] = launches_json(explanation.launches, device);
    return one;
  });
  json["launches"] =
      result.explanations.empty() ? Json::array() : json["benchmarks"][0]["launches"];
  return dump(json);
}

}  // namespace warplab
