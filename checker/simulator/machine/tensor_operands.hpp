// The matrices of a tensor-core instruction, while they are out of the warp's registers. Such an
// instruction has more registers than an Op can name, so several ops move them here and back.
#pragma once

#include <bitset>
#include <cstdint>

#include "simulator/machine/payload.hpp"

namespace warplab::sim {

struct TensorMatrix {
  static constexpr size_t kMostElements = 1024;

  std::array<uint64_t, kMostElements> bits{};  // of each element, row by row
  std::bitset<kMostElements> garbage;
  Origin origin{};  // of some of the garbage
};

using TensorOperands = std::array<TensorMatrix, 3>;  // A, B, and C, which becomes D

}  // namespace warplab::sim
