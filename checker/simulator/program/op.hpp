// An instruction, decoded once into a form that runs for 32 lanes at a time.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace warplab::sim {

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

constexpr int kLanes = 32;

using Mask = uint32_t;  // a bit for each lane
constexpr Mask kAllLanes = ~Mask{0};

constexpr Mask lane_bit(int lane) { return Mask{1} << static_cast<unsigned>(lane); }
constexpr bool has_lane(Mask mask, int lane) { return (mask & lane_bit(lane)) != 0; }
inline int first_lane(Mask mask) { return __builtin_ctz(mask); }
inline int lane_count(Mask mask) { return __builtin_popcount(mask); }

template <class Work>
void for_lanes(Mask mask, Work work) {
  for (; mask != 0; mask &= mask - 1) work(first_lane(mask));
}

// While a function is being decoded, a virtual register. Afterwards, the index of a slot of 32
// words; a 64-bit register takes two slots. A predicate is a word of all ones or all zeros.
using Reg = uint32_t;
constexpr Reg kNoReg = ~Reg{0};

// An index into Program::sites: a line of the user's source. 0 is none.
using Site = uint32_t;

class Warp;
struct Op;
using Handler = void (*)(Warp&, const Op&);

enum class Flow : uint8_t { Next, Branch, Call, Return, Exit, Barrier, Collective };
enum class Space : uint8_t { Generic, Global, Shared, Local, Constant };

// How garbage in an op's inputs reaches its result. See machine/garbage.hpp.
enum class Spread : uint8_t {
  All,     // any garbage taints the whole result
  Upward,  // as a carry does
  Union,   // bit by bit, and two garbage bits do not cancel
  Moved,   // bits are moved or masked: only those that change with the garbage are tainted
  Scaled,  // the whole result, but only if it changes with the garbage (x * 0 does not)
  Select,  // as Moved, unless the condition is garbage
  Own,     // the handler sees to it
};

// The part of a multiprocessor that an op keeps busy. `None` costs nothing: the assembler folds it
// away, or it is one of several ops that stand for one instruction.
enum class Unit : uint8_t {
  None,
  Logic,
  Multiply,
  Float,
  Double,
  Special,
  Memory,
  Texture,
  Control,
  Tensor
};
constexpr int kUnits = 10;

// Which threads an atomic or a fence has an effect on.
enum class Scope : uint8_t { Block, Device, System };

// What an access's address was computed from, as far as it helps to explain a stray one.
enum class IndexSource : uint8_t { Arithmetic, Memory, SignedByte };

// What the passes over decoded code need to recognise.
enum class Form : uint8_t {
  Other,
  Copy,
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  ShiftLeft,
  And,
  Or,
  Parameter,
  FusableMultiply,  // floating point, with no rounding mode named
  FusableAdd,
  FusableSubtract,
  FloatNegate,
  Load,
  Store,
  Atomic,
  Fence,
  Shuffle,
  CompareIntegers,
  CompareFloats,  // of 32 or 64 bits
};

struct Op {
  Handler run = nullptr;
  std::array<Reg, 5> out{};
  std::array<Reg, 6> in{};
  Reg guard = kNoReg;
  uint8_t outs = 0;
  uint8_t ins = 0;
  uint8_t wide_outs = 0;  // a bit for each that has 64 bits
  uint8_t wide_ins = 0;
  bool guard_negated = false;
  Flow flow = Flow::Next;
  uint8_t invariants_from_here = 0;  // ops in a row that the warp has run once and for all
  Spread spread = Spread::All;
  Unit unit = Unit::None;
  uint8_t weight = 1;    // the machine instructions that it becomes
  bool doubles = false;  // a conversion to or from double
  bool divides = false;
  bool on_data = false;  // an input comes from memory, so it is no index arithmetic
  uint8_t unrolled = 1;  // how many turns of its loop the assembler runs together
  Form form = Form::Other;

  // Memory ops. The address is in[0] + offset.
  Space space = Space::Generic;
  uint8_t element_size = 0;
  uint8_t size = 0;  // of the whole access
  // Of shared accesses that the assembler merges, the first stands for all. It has the size of the
  // whole, whose address is `merged_back` bytes lower. The others are `merged`.
  uint8_t merged_size = 0;
  uint8_t merged_back = 0;
  bool merged = false;
  bool read_only = false;        // a load of memory that the kernel never writes
  bool combines = false;         // an integer atomic, whose updates of one address can be merged
  bool uniform_address = false;  // the compiler can tell that every lane has the same one
  bool in_frame = false;         // a call's parameter: the address is the frame's base + offset
  bool overwrites = false;       // an atomic whose new value does not depend on the old
  bool compares = false;         // atomicCAS
  bool adds_floats = false;
  bool may_lock = false;         // an atomicCAS or atomicExch that could take a lock
  bool steers = false;           // a load or atomic whose value decides a branch
  bool waits_for_block = false;  // it reads a flag in global memory until that is set
  bool signed_byte = false;      // its result is a byte, extended by its sign
  IndexSource index_source = IndexSource::Arithmetic;
  bool in_fragment = false;  // it is part of a wmma load or store
  bool result_used = false;
  bool is_volatile = false;
  bool strong = false;    // atomic, or as good as: races with no other strong access
  bool releases = false;  // has a fence before it
  bool acquires = false;  // has a fence after it
  Scope scope = Scope::Device;
  int64_t offset = 0;

  uint64_t mode = 0;    // the handler's own
  uint32_t target = 0;  // of a branch; or an index into Program::calls or Program::unsupported
  Site site = 0;
};

}  // namespace warplab::sim
