// Why some launches are slow, from their counters alone. No rule here knows of any lab.
#pragma once

#include <optional>

#include "judge/causes/cause_details.hpp"
#include "model/gpu/assembly.hpp"
#include "model/gpu/estimate.hpp"
#include "model/gpu/timeline.hpp"

namespace warplab {

constexpr double kWorthFixing = 1.03;  // the least speedup that counts as a gain

constexpr size_t kCausesShown = 3;

// docs/explain.md describes them.
enum class CauseKind : uint8_t {
  Uncoalesced,
  NarrowAccesses,
  RepeatedLoads,
  ExtraPasses,
  PointFetches,
  TextureRate,
  Atomics,
  BankConflicts,
  SharedLoads,
  CostlyTile,
  ConstantReplays,
  LocalMemory,
  Instructions,
  DoublePrecision,
  Division,
  IdleLanes,
  Barriers,
  IdleBlocks,
  SmallBlocks,
  LowOccupancy,
  SerialLoads,
  DeletedLoads,
  UnusedBytes,
  Spills,
  TailWave,
  Imbalance,
  BlockChain,
  // The rest are in how the host queues work, and their speedups are the whole program's.
  SmallLaunches,
  SmallCopies,
  PageableCopies,
  SerializedStreams,
};

// "bank-conflicts", as in the JSON.
const char* name_of(CauseKind kind);

struct Cause {
  CauseKind kind = CauseKind::Uncoalesced;
  CauseDetails details;
  std::string kernel;
  std::string file;
  int line = 0;
  std::vector<std::pair<std::string, int>> other_lines;
  double speedup = 1;                // estimated, if only this were fixed
  std::string benchmark;             // if it is not the headline one
  std::optional<WarpSample> sample;  // a real request that shows it

  bool is_on_host() const { return kind >= CauseKind::SmallLaunches; }
};

struct Explanation {
  std::string benchmark;  // "" for a program
  Profiles launches;
  Estimate estimate;
  double floor_us = 0;
  bool at_floor = false;             // then there are no causes
  std::vector<Cause> causes;         // up to three, the costliest first
  std::vector<Cause> minor_causes;   // clear mistakes that cost less than those, for now
  std::vector<Cause> deleted_loads;  // which make a kernel look faster than it is
  Timeline timeline;                 // of a program, or of a lab about streams

  // These are filled in only for the reports that show them.
  Profiles starter;  // on the same benchmark
  Profiles reference;
  std::optional<Assembly> assembly;

  // Whether this is a lab whose time includes copies between the host and the GPU.
  bool is_about_copies() const { return !benchmark.empty() && !timeline.empty(); }
};

// The bytes that a job must move.
struct Traffic {
  double read = 0;
  double written = 0;
  double least_us = 0;  // if something other than those bytes sets the floor
};

// The request as it would be if each row of its array were longer by `padding_bytes`.
WarpSample with_padding(WarpSample sample, int64_t row_bytes, int padding_bytes);

// Adds to a lab's headline explanation the causes that only another benchmark shows.
void add_further_causes(Explanation& headline, const Explanation& other);

// With no `job`, each launch's floor is a copy of the bytes that it touches.
Explanation explain(Profiles launches, const DeviceProfile& device, const Traffic* job);

}  // namespace warplab
