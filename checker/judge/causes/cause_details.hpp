// The evidence for each cause, as numbers. report/words/cause_words.cpp writes the sentences.
// Unless a comment says otherwise, counts are per thread.
#pragma once

#include <optional>
#include <variant>

#include "model/findings/finding.hpp"
#include "model/gpu/occupancy.hpp"

namespace warplab {
namespace cause {

// Global memory and textures

struct Uncoalesced {
  enum class Pattern : uint8_t { Scattered, Gaps, WrongAxis };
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
  AccessType type;
  ArrayName array;
  double wavefronts;  // per request of a warp
  double fewest_wavefronts;
  int block_width;
  std::optional<Example> example;
};
struct SharedLoads {
  double loads_per_result;
  double reads_per_byte;
  bool one_output_per_thread;
};
struct CostlyTile {
  double filling_instructions;
  double loads_replaced;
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
  double per_byte;
  double affordable_per_byte;
  double overhead_share;
};
struct DoublePrecision {
  double conversions;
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
};
struct SerialLoads {
  double round_trips;
  double cycles_each;
};
struct UnusedBytes {
  AccessType type;
  ArrayName array;
  double used_share;
  int size;
  int64_t stride_bytes;  // between neighbouring lanes, or 0 if they are scattered
};
struct Spills {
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
  enum class Reason : uint8_t { DefaultStream, PageableCopy, HostWait };
  Reason reason;
  int streams;
  double time_us;
  double overlapped_us;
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
    cause::UnusedBytes, cause::Spills, cause::TailWave, cause::Imbalance, cause::SmallLaunches,
    cause::SmallCopies, cause::PageableCopies, cause::SerializedStreams>;

}  // namespace warplab
