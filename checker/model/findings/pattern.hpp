// What the wrong values of an output have in common.
#pragma once

#include <array>
#include <cstdint>

namespace warplab {

struct ErrorPattern {
  enum class Kind : uint8_t {
    NeverWritten,
    NotANumber,
    WrappedPast255,
    Rounding,
    ShiftedByOne,
    BorderOnly,
    TileSeams,
  };

  Kind kind = Kind::NeverWritten;
  std::array<int, 3> shift{};  // for ShiftedByOne: -1, 0 or 1 along x, y and z
  int margin = 0;              // for the last two: how far from an edge the wrong cells reach
  std::array<int, 3> tile{};   // for TileSeams: the tile's size along each axis, or 0
};

// "tile seams". It is also the key of the pattern's topic in a hints.md.
const char* name_of(ErrorPattern::Kind kind);

}  // namespace warplab
