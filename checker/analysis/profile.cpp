#include "analysis/profile.hpp"

#include "support/json.hpp"

namespace warplab {

// nlohmann-json finds these by their names.
void to_json(nlohmann::json& json, const Counters& counters) {
  for (const CounterField& field : kCounterFields) json.push_back(counters.*field.value);
}

void from_json(const nlohmann::json& json, Counters& counters) {
  for (size_t i = 0; i < kCounterFields.size(); ++i)
    json.at(i).get_to(counters.*kCounterFields[i].value);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpSample, kind, cost, block, warp, lanes, taken, size, offsets,
                                   array, pitch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineProfile, file, line, counters, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeletedLoad, file, line, array)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchProfile, kernel, grid, block, registers, shared_bytes,
                                   local_bytes, blocks_run, dram_read_bytes, dram_write_bytes,
                                   atomic_lines, lines, deleted_loads)

const WarpSample* LineProfile::sample(WarpSample::Kind kind) const {
  for (const WarpSample& one : samples) {
    if (one.kind == kind) return &one;
  }
  return nullptr;
}

Counters LaunchProfile::total() const {
  Counters sum;
  for (const LineProfile& line : lines) sum.add(line.counters);
  return sum;
}

Counters total_of(const Profiles& launches) {
  Counters sum;
  for (const LaunchProfile& launch : launches) sum.add(launch.total());
  return sum;
}

std::string serialise(const LaunchProfile& launch) {
  return nlohmann::json(launch).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

LaunchProfile deserialise(const std::string& text) {
  return nlohmann::json::parse(text).get<LaunchProfile>();
}

}  // namespace warplab
