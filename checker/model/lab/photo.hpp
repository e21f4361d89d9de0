// A picture in memory, and the way to fill a lab's inputs from one.
#pragma once

#include "model/lab/case.hpp"

namespace warplab {

// A user's picture, for `lab image`.
struct Photo {
  Shape shape;
  int channels = 3;  // 1 for grey
  std::vector<uint8_t> values;

  double colour(Position at) const {
    return values[(static_cast<size_t>(at.row) * shape.width + at.x) * channels +
                  at.channel % channels];
  }
  double grey(Position at) const {
    return static_cast<int>((77 * colour({at.x, at.row, 0}) + 150 * colour({at.x, at.row, 1}) +
                             29 * colour({at.x, at.row, 2}) + 128) /
                            256);
  }

  // The photo must outlive these.
  Fill colours() const {
    return [this](Position at, Random&) { return colour(at); };
  }
  Fill greys() const {
    return [this](Position at, Random&) { return grey(at); };
  }
};

}  // namespace warplab
