// All that the simulator counted in one launch. Estimates, causes, targets and pictures are made
// from this alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/findings/place.hpp"
#include "model/gpu/counters.hpp"

namespace warplab {

// The costliest request of its kind that a line made.
struct WarpSample {
  enum class Kind : uint8_t {
    GlobalLoad,
    GlobalStore,
    SharedLoad,
    SharedStore,
    Constant,
    Fetch,
    Branch
  };
  static constexpr size_t kKinds = 7;

  Kind kind = Kind::GlobalLoad;
  int cost = 0;  // sectors, wavefronts or different addresses
  uint64_t block = 0;
  int warp = 0;
  uint32_t lanes = 0;  // a bit for each that took part
  uint32_t taken = 0;  // and for each that jumped, at a branch
  int size = 0;
  std::array<int64_t, 32> offsets{};  // in the allocation, or in the block's shared memory
  ArrayName array;
  int64_t pitch = 0;  // of the array's rows, if it has rows

  bool has(int lane) const { return (lanes >> static_cast<unsigned>(lane) & 1U) != 0; }
};

struct LineProfile {
  std::string file;
  int line = 0;
  Counters counters;
  std::vector<WarpSample> samples;

  // Null if there is none.
  const WarpSample* sample(WarpSample::Kind kind) const;
};

// A load that the source has and the optimised kernel lacks.
struct DeletedLoad {
  std::string file;
  int line = 0;
  ArrayName array;
};

// What one warp does from its start to its end.
struct WarpChain {
  double instructions = 0;
  double round_trips = 0;
  double cycles = 0;  // of its longest chain of other work
  double l2_sectors = 0;
};

struct LaunchProfile {
  std::string kernel;
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  int registers = 0;
  int shared_bytes = 0;
  int local_bytes = 0;
  double blocks_run = 0;       // fewer than all, if the counts are scaled up from a sample
  double dram_read_bytes = 0;  // each byte once, as with a cold L2 that never overflows
  double dram_write_bytes = 0;
  double atomic_lines = 0;         // of 128 bytes, over which the global atomics are spread
  std::vector<LineProfile> lines;  // in order
  std::vector<DeletedLoad> deleted_loads;
  // How many times the average's work the busiest block and the busiest warp do.
  double busiest_block = 1;
  double busiest_warp = 1;
  WarpChain longest_warp;
  double atomic_turns =
      0;  // at the busiest slice of L2, counted in additions of floats to one address
  int spilled_bytes = 0;  // per thread
  // The launches that this stands for. If `summed`, all its other numbers are their means.
  double launches = 1;
  bool summed = false;
  // What copies over PCIe add to the time of all the launches. Only the first launch has it.
  double copies_us = 0;

  double blocks() const { return static_cast<double>(grid[0]) * grid[1] * grid[2]; }
  int threads_per_block() const { return static_cast<int>(block[0] * block[1] * block[2]); }
  int warps_per_block() const { return (threads_per_block() + 31) / 32; }
  Counters total() const;
  // Makes this stand for another launch, or sum of launches, of the same kernel too.
  void absorb(const LaunchProfile& other);
  // Makes this stand for that many times the work, done by the same blocks.
  void multiply_work(double times);
};

using Profiles = std::vector<LaunchProfile>;

Counters total_of(const Profiles& launches);

}  // namespace warplab
