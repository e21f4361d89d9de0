// Collects the memory accesses of the step that a warp is in.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/trace/array_catalog.hpp"
#include "simulator/trace/trace_tables.hpp"

namespace warplab::sim {

struct SeenAccess {
  TraceAccess access;  // with no values and no cost yet
  const Op* op = nullptr;
  const Region* region = nullptr;  // null if the lanes are near no array
  PerLane<std::array<uint8_t, kWidestAccess>> bytes{};
};

class StepAccesses {
 public:
  explicit StepAccesses(ArrayCatalog& arrays) : arrays_(arrays) {}

  // Call these before the memory changes.
  void add(const Access& access);
  void add_stray(const Request& request, Mask lanes, const Region* near);
  void add_fetch(const Fetch& fetch, const Region& memory, const Device& device);

  std::vector<SeenAccess>& all() { return seen_; }
  // Adds the values and the costs.
  TraceAccess finish(const SeenAccess& seen, Block& block, TraceTables& tables);

 private:
  SeenAccess& add_lanes(const Request& request, Mask lanes, const Region* region,
                        TraceAccess::Kind kind);
  static void read_lanes(SeenAccess& seen, Mask lanes);

  ArrayCatalog& arrays_;
  std::vector<SeenAccess> seen_;
};

}  // namespace warplab::sim
