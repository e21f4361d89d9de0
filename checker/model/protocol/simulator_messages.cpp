#include "model/protocol/simulator_messages.hpp"

#include "model/protocol/json_encoding.hpp"

namespace warplab {

namespace problem {
WARPLAB_JSON_FIELDS(Unsupported, feature, place)
WARPLAB_JSON_FIELDS(Stopped, reason, kernel, place)
}  // namespace problem

namespace note {
WARPLAB_JSON_FIELDS(DebugBuildNotRun, kernel, feature)
}  // namespace note

WARPLAB_JSON_FIELDS(ProvisionalFinding, finding)
WARPLAB_JSON_FIELDS(EarlyFinding, finding)
WARPLAB_JSON_FIELDS(RunProgress, kernel, launch, blocks_started, blocks)

namespace warning {
WARPLAB_JSON_FIELDS(Leak, array, allocations, bytes, pinned)
WARPLAB_JSON_FIELDS(MemsetValue, value, element_size)
WARPLAB_JSON_FIELDS(Timing, reason, launch)
}  // namespace warning
WARPLAB_JSON_FIELDS(Warning, details, place)
WARPLAB_JSON_FIELDS(TimelineEntry, work, engine, stream, place, kernel, bytes, pageable, in_graph,
                    share, busy_us, start_us, end_us, count, summed)
WARPLAB_JSON_FIELDS(LastStore, place)
WARPLAB_JSON_FIELDS(SampledAllocation, address, size, loaded, most_stored, stored_ranges)
WARPLAB_JSON_FIELDS(SampledLaunch, all_blocks_ran, read_true_values, work, allocations)

void to_json(Json& json, const Counters& counters) {
  for (const CounterField& field : kCounterFields) json.push_back(counters.*field.value);
}
void from_json(const Json& json, Counters& counters) {
  for (size_t i = 0; i < std::min(json.size(), kCounterFields.size()); ++i)
    json.at(i).get_to(counters.*kCounterFields[i].value);
}
WARPLAB_JSON_FIELDS(WarpSample, kind, cost, block, warp, lanes, taken, size, offsets, array, pitch)
WARPLAB_JSON_FIELDS(LineProfile, file, line, counters, samples)
WARPLAB_JSON_FIELDS(WarpChain, instructions, round_trips, cycles, l2_sectors)
WARPLAB_JSON_FIELDS(DeletedLoad, file, line, array)
WARPLAB_JSON_FIELDS(LaunchProfile, kernel, grid, block, registers, shared_bytes, local_bytes,
                    blocks_run, dram_read_bytes, dram_write_bytes, atomic_lines, lines,
                    deleted_loads, busiest_block, busiest_warp, longest_warp, atomic_turns,
                    spilled_bytes, launches, summed, copies_us)

std::string encode_message(const SimulatorMessage& message) { return dump_line(message); }

std::string encode_profile(const LaunchProfile& launch) { return dump_line(launch); }

std::optional<SimulatorMessage> decode_message(const std::string& line) {
  try {
    return Json::parse(line).get<SimulatorMessage>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

LaunchProfile decode_profile(const std::string& line) {
  Json json = LaunchProfile();  // for the fields that an earlier release lacked
  const Json stored = Json::parse(line);
  json.update(stored);
  json["lines"] = stored.at("lines");
  return json.get<LaunchProfile>();
}

}  // namespace warplab
