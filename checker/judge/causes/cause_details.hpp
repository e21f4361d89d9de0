// The evidence for each cause as numbers, and the fix that suits this kernel. A rule chooses a fix
// that the kernel does not use already. report/words/ writes the sentences.
// Unless a comment says otherwise, counts are per thread.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/findings/finding.hpp"
#include "model/gpu/occupancy.hpp"

namespace warplab {
namespace cause {

// Global memory and textures

struct Uncoalesced {
  enum class Pattern : uint8_t {
    Scattered,
    Gaps,
    WrongAxis,
    Transposed,  // the wrong axis for this access is the right one for the opposite access
  };
  AccessType type;
  Pattern pattern;
  ArrayName array;
  double sectors;  // per request of a warp
  double bytes_used;
  int64_t stride_bytes;  // between neighbouring lanes
  int64_t stride_rows;   // the same in rows, or 0 if it is not a whole number of rows
  double partly_written_share;
};
struct NarrowAccesses {
  AccessType type;
  ArrayName array;
  int size;
  double accesses;
  double bytes_per_warp;
};
struct RepeatedLoads {
  enum class Fix : uint8_t { SeveralOutputs, MoreFragments, SharedTile, ShareBetweenOutputs };
  Fix fix;
  double loads_per_byte;
};
struct ExtraPasses {
  double times_the_bytes;
};
struct PointFetches {
  double fetches;
};
struct TextureRate {
  double fetches;
  int64_t multiprocessors;
  double fetches_per_cycle;  // of one multiprocessor
  double time_us;
};
struct ContendedAtomics {
  enum class Fix : uint8_t { OnePerBlock, CopyPerBlock, FewerBlocks, CombineNeighbours };
  Fix fix;
  double updates;  // in the whole launch
  double cache_lines;
};

// Shared, constant and local memory

struct BankConflicts {
  struct Example {
    int first_lane;
    int second_lane;
    int64_t bank;
    int64_t words_apart;
    bool in_different_rows;  // of the block
  };
  // It was tried on the line's costliest request, and left no conflict.
  struct Padding {
    int64_t row_bytes;
    int bytes;
    int alignment;  // that the rows need
    bool for_tensor_cores;
    int misaligns_line =
        0;  // if this line's wide access is one in the source, the padding breaks it
  };
  AccessType type;
  ArrayName array;
  double wavefronts;  // per request of a warp
  double fewest_wavefronts;
  int block_width;
  std::optional<Example> example;
  int size;
  int64_t stride_bytes;  // between neighbouring lanes, or 0 if they are scattered
  std::optional<Padding> padding;
};
struct SharedLoads {
  enum class Fix : uint8_t { SeveralOutputs, ShareBetweenOutputs, WiderLoads, MoreFragments };
  Fix fix;
  double loads;
  double reads_per_byte;
  double operations_per_value;
  double bytes_per_load;
};
struct CostlyTile {
  double filling_instructions;
  double loads_replaced;
  bool may_be_removed = true;  // no other advice in the report needs the tile
};
struct ConstantReplays {
  ArrayName array;
  double addresses;  // per request of a warp
};
struct LocalMemory {
  double accesses;
};

// Instructions, and the shape of the launch

struct TooManyInstructions {
  enum class Fix : uint8_t { MoreWorkPerThread, WiderAccesses, PackedArithmetic, SimplerLoop };
  Fix fix;
  double per_byte;
  double affordable_per_byte;
  double overhead_share;
};
struct DoublePrecision {
  struct TypeParameter {
    std::string name;
    bool is_float;  // for certain, in the kernel that ran
  };
  double conversions;
  std::vector<std::string> literals;
  std::optional<TypeParameter> type_parameter;  // if the line is in a template
};
struct Division {
  double instructions;
};
struct PartialWarps {
  int threads_per_block;
};
struct DivergentBranch {
  double divergent_share;
  double active_lanes;
};
struct ManyBarriers {
  double barriers;
  double instructions_between;
  bool has_few_elements;  // per thread
  bool uses_shuffles;
};
struct IdleBlocks {
  double idle_share;
  double blocks;
};
struct SmallBlocks {
  double blocks;
  int threads_per_block;
  double start_us;
};
struct SmallGrid {
  double blocks;
  double room_for_blocks;
};
struct LowOccupancy {
  int registers;
  int shared_bytes;  // per block
  double occupancy;
  Occupancy::Limit limited_by;
  int threads_per_block;
  int warps;  // on one multiprocessor
  // The fix: that many blocks would fit with that many registers, bytes or threads per block.
  int wanted_blocks;
  int wanted_amount;
};
struct SerialLoads {
  double round_trips;
  double cycles_each;
  bool between_barriers;
};
struct UnusedBytes {
  AccessType type;
  ArrayName array;
  double used_share;
  int size;
  int64_t stride_bytes;  // between neighbouring lanes, or 0 if they are scattered
};
struct Spills {
  enum class Fix : uint8_t { FewerBlocks, SmallerBlocks, FewerValues };
  Fix fix;
  int bytes;
  int registers;
  double accesses;
};
struct TailWave {
  double blocks;
  int64_t multiprocessors;
  double room_for_blocks;
};
struct Imbalance {
  double times_the_average;
};
struct BlockChain {
  double blocks;
  double time_us;
};

// How the host queues work. Counts are for the whole program.
struct SmallLaunches {
  double launches;
  double work_us;  // of each
  double overhead_us;
};
struct SmallCopies {
  double copies;
  double bytes_each;
  double overhead_us;
};
struct PageableCopies {
  double copies;
  double bytes;
  double rate;  // in bytes per µs
  double pinned_rate;
};
struct SerializedStreams {
  // The last three are waits by the host: in a call that is meant to wait, or in one that must.
  enum class Reason : uint8_t { DefaultStream, PageableCopy, HostWait, Allocation, BlockingCopy };
  Reason reason;
  int streams;
  double time_us;
  double overlapped_us;
  std::string call;  // such as "cudaFree", or "" if the line does not name one
};

struct DeletedLoads {
  ArrayName array;
};

}  // namespace cause

using CauseDetails = std::variant<
    cause::Uncoalesced, cause::NarrowAccesses, cause::RepeatedLoads, cause::ExtraPasses,
    cause::PointFetches, cause::TextureRate, cause::ContendedAtomics, cause::BankConflicts,
    cause::SharedLoads, cause::CostlyTile, cause::ConstantReplays, cause::LocalMemory,
    cause::TooManyInstructions, cause::DoublePrecision, cause::Division, cause::PartialWarps,
    cause::DivergentBranch, cause::ManyBarriers, cause::IdleBlocks, cause::SmallBlocks,
    cause::SmallGrid, cause::LowOccupancy, cause::SerialLoads, cause::DeletedLoads,
    cause::UnusedBytes, cause::Spills, cause::TailWave, cause::Imbalance, cause::BlockChain,
    cause::SmallLaunches, cause::SmallCopies, cause::PageableCopies, cause::SerializedStreams>;

}  // namespace warplab
