// What a kernel's instructions are spent on.
#pragma once

#include <cstdint>
#include <vector>

#include "model/gpu/counters.hpp"

namespace warplab {

enum class InstructionKind : uint8_t {
  Float,
  Double,
  Tensor,
  IntegerMultiply,  // of loaded values, and so not of indices
  Integer,
  GlobalMemory,  // with textures, atomics and local memory
  SharedMemory,
  Synchronization,
  Other,
};

// "global-memory", as in the JSON.
const char* name_of(InstructionKind kind);

struct InstructionShare {
  InstructionKind kind;
  double instructions;  // of whole warps
  double share;
};

// The kinds that occur, the most frequent first. Their shares add up to 1.
std::vector<InstructionShare> instruction_mix(const Counters& counts);

}  // namespace warplab
