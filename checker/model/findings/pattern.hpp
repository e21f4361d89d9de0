// What the wrong values of an output have in common.
#pragma once

#include <array>
#include <cstdint>

namespace warplab {

// Along one axis, the first few and the last few cells of the output, or of each of its tiles.
struct EdgeBand {
  int tile = 0;  // the tile's size, or 0 for the whole output
  int first = 0;
  int last = 0;

  bool is_empty() const { return first + last == 0; }
};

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
  // For the last two, along x, y and z. The wrong cells are those in any of the bands, or else only
  // those where the bands cross.
  std::array<EdgeBand, 3> bands{};
  bool only_where_bands_cross = false;
};

// "tile seams". It is also the key of the pattern's topic in a hints.md.
const char* name_of(ErrorPattern::Kind kind);

}  // namespace warplab
