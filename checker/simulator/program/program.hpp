// A kernel and every function that it can call, ready to run.
#pragma once

#include <string>
#include <vector>

#include "model/findings/problem.hpp"
#include "simulator/program/op.hpp"

namespace warplab::sim {

// Generic addresses in these windows are shared or local ones. No host pointer falls in them.
constexpr uint64_t kWindowSize = uint64_t{1} << 32U;
constexpr uint64_t kSharedWindow = 0x1000'0000'0000;
constexpr uint64_t kLocalWindow = 0x1100'0000'0000;
constexpr uint64_t kParameterAddress = 0x1200'0000'0000;
constexpr uint64_t kFunctionAddresses = 0x1300'0000'0000;

// Each shared array sits in the middle of its own stretch of addresses, so that an overrun cannot
// land in the next one. The low bits, which choose the bank, are those of the real layout.
constexpr unsigned kSharedStretchBits = 22;
constexpr uint32_t shared_address(size_t array, uint32_t offset) {
  return (static_cast<uint32_t>(2 * array + 3) << (kSharedStretchBits - 1)) + offset;
}

// The first array of every block is the system's, which cooperative groups use as scratch.
constexpr size_t kReservedSharedArray = 0;
constexpr uint32_t kReservedSharedSize = 1024;

constexpr uint64_t round_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

struct Span {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct SharedArray {
  ArrayName name;
  Span span;
  bool dynamic = false;
};

struct Routine {
  std::string name;
  uint64_t address = 0;
  uint32_t entry = 0;
  Span slots;
  std::vector<bool> wide_slots;  // which of them begin a 64-bit register
  uint32_t frame_size = 0;
  uint64_t local_bytes = 0;      // of its variables that are not in registers
  std::vector<Span> parameters;  // a kernel's are in its parameter block, the others' in the frame
  std::vector<Span> results;
  std::vector<Span> addressable;  // the parts of the frame that a pointer may reach

  // Registers that some path reads before it writes them.
  struct Unset {
    Reg reg;
    bool wide;
    Site first_use;
  };
  std::vector<Unset> unset;
};

struct Call {
  int routine = -1;  // through a pointer in in[0] if negative
  std::vector<Span> arguments;
  std::vector<Span> results;
};

enum class Special : uint8_t {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockSizeX,
  BlockSizeY,
  BlockSizeZ,
  BlockX,
  BlockY,
  BlockZ,
  GridSizeX,
  GridSizeY,
  GridSizeZ,
  Lane,
  Warp,
  Multiprocessor,
  LaneEqual,
  LanesBelow,
  LanesUpTo,
  LanesAbove,
  LanesFrom,
  DynamicSharedSize,
  TotalSharedSize,
};

struct Program {
  struct Constant {
    Reg reg;
    bool wide;
    uint64_t value;
  };

  std::string name;  // as the user wrote it
  bool debug = false;
  uint64_t max_threads = 0;
  std::vector<Op> ops;
  std::vector<Routine> routines;  // the kernel first
  std::vector<Call> calls;
  std::vector<Feature> unsupported;
  std::vector<SourceLine> sites{{}};
  Site kernel_site = 0;

  uint32_t slot_count = 0;
  std::vector<Constant> constants;
  std::vector<std::pair<Reg, Special>> specials;

  uint32_t parameter_size = 0;
  std::vector<SharedArray> shared_arrays;
  uint32_t static_shared_size = 0;
  uint32_t dynamic_shared_offset = 0;

  bool is_steered_by_memory = false;  // if not, it accesses the same addresses whatever the data
  bool uses_grid_barrier = false;

  // How its threads signal to each other. See passes/synchronization.cpp.
  bool has_compare_and_swap = false;
  bool has_fences = false;
  bool has_block_fences = false;
  bool reads_flags = false;            // the value of an atomic or volatile read decides a branch
  bool polls = false;                  // it has a loop that waits on a volatile value
  bool waits_for_blocks = false;       // one of its ops does
  bool overwrites_atomically = false;  // in global memory, and not to take a lock
  bool has_racy_strong_pairs = false;  // it has volatile stores, or atomics of block scope
  bool signals_host = false;           // it has fences or atomics of system scope
};

}  // namespace warplab::sim
