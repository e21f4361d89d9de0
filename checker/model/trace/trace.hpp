// A trace: what one warp did, line by line, in one launch. docs/trace.md explains the terms.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/findings/finding.hpp"
#include "model/findings/problem.hpp"

namespace warplab {

constexpr int kWarpSize = 32;
constexpr bool has_bit(uint32_t lanes, int lane) {
  return (lanes >> static_cast<unsigned>(lane) & 1U) != 0;
}

struct TraceArray {
  enum class Space : uint8_t { Global, Shared, Constant, Texture, None };
  ArrayName name;
  Space space = Space::None;  // None stands for all the addresses that are near no array
  int64_t bytes = 0;
  int element_size = 1;
  int64_t pitch = 0;             // the bytes per row, or 0 if it is not known to have rows
  int64_t row_bytes = 0;         // the rest of each row is padding
  std::vector<int64_t> extents;  // as declared, if it was declared with a size
  int alignment = 0;             // its first byte's place in a line of 128 bytes, or in the banks
};

struct TracePointer {
  enum class Target : uint8_t { Array, Null, Local, Elsewhere };
  Target target = Target::Null;
  int array = 0;       // an index into Trace::arrays
  int64_t offset = 0;  // in bytes. If the target is Elsewhere, it is the whole address
  int element_size = 1;
};

// std::monostate is a value that is unknown, or that has not been set.
using TraceValue = std::variant<std::monostate, int64_t, uint64_t, double, TracePointer>;
using LaneValues = std::array<TraceValue, kWarpSize>;
using LaneOffsets = std::array<int64_t, kWarpSize>;  // in bytes, from the start of an array

// One memory instruction of one warp.
struct WarpRequest {
  uint32_t lanes = 0;
  int bytes = 0;  // per lane
  LaneOffsets offsets{};
  // In sectors for global memory, wavefronts for shared memory, and different addresses for
  // constant memory. Both are 0 where no cost is worked out.
  int cost = 0;
  int least_cost = 0;
  int lanes_per_phase = kWarpSize;  // shared memory serves this many neighbouring lanes together
};

struct TraceAccess {
  enum class Kind : uint8_t { Load, Store, Atomic, Fetch };
  // A trace follows the unoptimized (-G) build. This is what the optimized kernel does instead.
  enum class Optimized : uint8_t {
    Same,
    Changed,  // it is part of another request, usually a wider one
    Removed,
    NotCompared,
  };

  int array = 0;
  Kind kind = Kind::Load;
  WarpRequest request;     // its cost leaves out the stray lanes
  uint32_t stray = 0;      // lanes that are out of bounds or misaligned
  uint32_t unwritten = 0;  // lanes that read bytes that nothing has written
  // Indices into Trace::rows, one for each number that a lane moves. An atomic has the old value.
  std::vector<int> values;

  Optimized optimized = Optimized::NotCompared;
  std::optional<WarpRequest> changed_to;

  // The request whose cost a GPU would pay.
  const WarpRequest& real_request() const { return changed_to ? *changed_to : request; }
};

struct TraceVariable {
  int name = 0;  // an index into Trace::names. A struct has one entry per member, such as "p.x"
  int row = 0;   // an index into Trace::rows
};

struct TraceStep {
  int line = 0;      // an index into Trace::lines
  int function = 0;  // an index into Trace::names
  uint32_t active = 0;
  bool barrier = false;  // the whole block met at a barrier in this step
  std::vector<TraceVariable> variables;
  std::vector<TraceAccess> accesses;
  int accesses_left_out = 0;
};

// A store to one element of a shared array, by any thread of the block.
struct SharedStore {
  int64_t step = 0;  // the first step after which it can be seen
  int array = 0;
  int64_t element = 0;
  int thread = 0;
  int line = 0;
  bool is_garbage = false;         // it stored a value that had never been set
  std::vector<TraceValue> values;  // one for each number in the element
};

struct WarpTrace {
  enum class End : uint8_t { Exited, Faulted, Endless, TooLong };

  Coordinates block;
  int warp = 0;
  int64_t first_step = 1;  // steps are numbered from 1, and `steps` may be only a part of them
  int64_t total_steps = 0;
  End end = End::Exited;
  std::vector<TraceStep> steps;

  // In order: each element's last store before `steps`, the stores during them, and each element's
  // first store after them.
  std::vector<SharedStore> shared_stores;
  bool has_all_later_stores = false;  // the block was followed to its end

  int64_t last_step() const { return first_step + static_cast<int64_t>(steps.size()) - 1; }
  const TraceStep* step(int64_t number) const {
    return number >= first_step && number <= last_step() ? &steps[number - first_step] : nullptr;
  }
};

// Where something happened in a trace.
struct TraceMark {
  int warp = 0;  // an index into Trace::warps
  int64_t step = 0;
  int lane = 0;
  std::optional<int> access;  // an index into the step's accesses
};

struct TracedFinding {
  Finding finding;
  // Each is missing if that thread is not in a traced warp.
  std::optional<TraceMark> own;
  std::optional<TraceMark> other;
};

struct Trace {
  enum class Failure : uint8_t { None, NoSuchBlock, NoSuchWarp, NoDebugBuild };

  std::string kernel;
  int launch = 0;  // from 1
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block_size{};
  Failure failure = Failure::None;     // with one, there are no warps
  std::optional<Feature> unsupported;  // the -G build stopped at this

  // The chosen warp, and then the warp on the other side of its finding, if that is another one.
  std::vector<WarpTrace> warps;
  std::vector<TracedFinding> findings;
  // For a wrong output: the store to it or, if there was none, the store that came nearest.
  std::optional<TraceMark> wrong_store;
  bool wrong_store_is_only_near = false;

  // Tables that the rest refers to, since most of a trace repeats itself.
  std::vector<TraceArray> arrays;
  std::vector<SourceLine> lines;
  std::vector<std::string> names;
  std::vector<LaneValues> rows;

  int threads_per_block() const {
    return static_cast<int>(block_size[0] * block_size[1] * block_size[2]);
  }
};

// The place of a thread in its block, or of a block in its grid, counting along x first.
inline uint64_t linear_index(const std::array<uint32_t, 3>& at,
                             const std::array<uint32_t, 3>& size) {
  return (uint64_t{at[2]} * size[1] + at[1]) * size[0] + at[0];
}

}  // namespace warplab
