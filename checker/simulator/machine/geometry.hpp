// The size of a grid or a block, and the coordinates inside one.
#pragma once

#include <cstdint>

#include "model/findings/place.hpp"

namespace warplab::sim {

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }

  // The coordinates of the element with that linear index.
  Dim3 at(uint64_t index) const {
    return {static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
            static_cast<uint32_t>(index / x / y)};
  }

  // The same, for a finding.
  Coordinates coordinates_of(uint64_t index) const {
    const Dim3 place = at(index);
    return {{place.x, place.y, place.z}, z > 1 ? 3 : (y > 1 ? 2 : 1)};
  }
};

}  // namespace warplab::sim
