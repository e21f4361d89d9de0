#include "report/json/profile_json.hpp"

#include <cmath>

#include "judge/performance/instruction_mix.hpp"
#include "model/gpu/occupancy_limits.hpp"
#include "report/words/cause_words.hpp"

namespace warplab {
namespace {

void add_counters(Json& json, const Counters& counters, double launches) {
  for (const CounterField& field : kCounterFields)
    json[field.name] = std::llround(launches * (counters.*field.value));
}

Json limits_json(const Estimate& estimate) {
  Json json;
  for (size_t i = 0; i < kLimits; ++i) json[name_of(static_cast<Limit>(i))] = estimate.limit_us[i];
  return json;
}

Json blocks_allowed_json(const LaunchProfile& launch, const DeviceSpec& spec) {
  Json json;
  for (const Occupancy::Limit resource : kOccupancyResources)
    json[name_of(resource)] = blocks_allowed_by(resource, launch, spec);
  return json;
}

Json mix_json(const LaunchProfile& launch) {
  return json_list(instruction_mix(launch.total()), [&](const InstructionShare& part) -> Json {
    return {{"kind", name_of(part.kind)},
            {"instructions", std::llround(launch.launches * part.instructions)},
            {"share", part.share}};
  });
}

Json launch_json(const LaunchProfile& launch, const DeviceProfile& device) {
  const double count = launch.launches;
  Estimate estimated = estimate(launch, device);
  estimated.time_us *= count;
  for (double& time_us : estimated.limit_us) time_us *= count;
  const Residency residency = residency_of(launch, device);
  Json json{{"kernel", launch.kernel},
            {"count", std::llround(count)},
            {"grid", launch.grid},
            {"block", launch.block},
            {"estimate_us", estimated.time_us},
            {"limit", name_of(estimated.binding())},
            {"limits_us", limits_json(estimated)},
            {"registers", launch.registers},
            {"shared_bytes", launch.shared_bytes},
            {"local_bytes", launch.local_bytes},
            {"spilled_bytes", launch.spilled_bytes},
            {"occupancy", residency.occupancy},
            {"occupancy_limit", name_of(residency.limited_by)},
            {"blocks_allowed_by", blocks_allowed_json(launch, device.spec)},
            {"instruction_mix", mix_json(launch)},
            {"blocks_run", std::llround(count * launch.blocks_run)},
            {"dram_read_bytes", std::llround(count * launch.dram_read_bytes)},
            {"dram_write_bytes", std::llround(count * launch.dram_write_bytes)}};
  add_counters(json, launch.total(), count);
  Json lines = Json::array();
  for (const LineProfile& line : launch.lines) {
    lines.push_back({{"file", line.file}, {"line", line.line}});
    add_counters(lines.back(), line.counters, count);
  }
  json["lines"] = std::move(lines);
  return json;
}

Json causes_json(const std::vector<Cause>& causes) {
  Json array = Json::array();
  for (const Cause& cause : causes) {
    Json others = Json::array();
    for (const auto& [file, line] : cause.other_lines)
      others.push_back({{"file", file}, {"line", line}});
    const CauseWords words = cause_words(cause);
    array.push_back({{"kind", name_of(cause.kind)},
                     {"title", words.title},
                     {"kernel", cause.kernel},
                     {"file", cause.file},
                     {"line", cause.line},
                     {"other_lines", others},
                     {"evidence", words.evidence},
                     {"cure", words.advice},
                     {"estimated_speedup", cause.speedup}});
    if (!cause.benchmark.empty()) array.back()["benchmark"] = cause.benchmark;
  }
  return array;
}

}  // namespace

Json launches_json(const Profiles& launches, const DeviceProfile& device) {
  Json array = Json::array();
  for (const LaunchProfile& launch : launches) array.push_back(launch_json(launch, device));
  return array;
}

Json timeline_json(const Timeline& timeline) {
  constexpr std::array kDirections{"device-to-device", "host-to-device", "device-to-host"};
  Json array = Json::array();
  for (const TimelineEntry& entry : timeline) {
    if (entry.work != Work::Kernel && entry.work != Work::Copy) continue;
    Json json{{"kind", entry.work == Work::Kernel ? "launch" : "copy"},
              {"stream", entry.stream},
              {"file", entry.place.file},
              {"line", entry.place.line},
              {"start_us", entry.start_us},
              {"end_us", entry.end_us},
              {"count", entry.count}};
    if (entry.work == Work::Kernel) {
      json["kernel"] = entry.kernel;
    } else {
      json.update({{"direction", kDirections.at(static_cast<size_t>(entry.engine))},
                   {"bytes", std::llround(entry.bytes)},
                   {"pageable", entry.pageable}});
    }
    array.push_back(std::move(json));
  }
  return array;
}

Json target_lines_json(const TargetResult& target) {
  constexpr std::array kWholes{"value", "instructions", "time"};
  if (!target.missed()) return Json::array();
  return json_list(target.lines.largest, [&](const TargetLines::Line& line) -> Json {
    return {{"file", line.file},
            {"line", line.line},
            {"share", line.share},
            {"share_of", kWholes.at(static_cast<size_t>(target.lines.share_of))}};
  });
}

Json explanation_json(const Explanation& explanation) {
  return {{"estimate_us", explanation.estimate.time_us},
          {"limit", name_of(explanation.estimate.binding())},
          {"at_floor", explanation.at_floor},
          {"causes", causes_json(explanation.causes)},
          {"minor_causes", causes_json(explanation.minor_causes)},
          {"deleted_loads", causes_json(explanation.deleted_loads)}};
}

}  // namespace warplab
