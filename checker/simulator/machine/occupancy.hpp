// How many blocks of a kernel fit on one multiprocessor.
#pragma once

#include <algorithm>

#include "simulator/machine/geometry.hpp"
#include "simulator/program/program.hpp"

namespace warplab::sim {

struct Multiprocessor {
  int threads = limits::kThreadsPerMultiprocessor;
  int blocks = limits::kBlocksPerMultiprocessor;
  int registers = limits::kRegistersPerMultiprocessor;
  int shared = limits::kSharedPerMultiprocessor;
  int reserved_shared = kReservedSharedSize;  // for each block
};

struct Occupancy {
  int blocks;
  const char* limited_by;
};

inline Occupancy occupancy_of(const Multiprocessor& unit, uint64_t threads, uint64_t registers,
                              uint64_t shared) {
  constexpr uint64_t kSchedulers = 4;  // each has a quarter of the registers
  const uint64_t warps = round_up(threads, kLanes) / kLanes;
  const uint64_t warp_registers = round_up(std::max<uint64_t>(registers, 1), 8) * kLanes;
  const auto limit = [](uint64_t blocks, const char* cause) {
    return Occupancy{static_cast<int>(blocks), cause};
  };
  return std::min(
      {limit(unit.threads / kLanes / warps, "threads"), limit(unit.blocks, "blocks"),
       limit(unit.registers / kSchedulers / warp_registers * kSchedulers / warps, "registers"),
       limit(unit.shared / round_up(std::max<uint64_t>(shared + unit.reserved_shared, 1), 128),
             "shared memory")},
      [](const Occupancy& a, const Occupancy& b) { return a.blocks < b.blocks; });
}

}  // namespace warplab::sim
