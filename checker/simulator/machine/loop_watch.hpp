// Tells a long loop from an endless one. In a long loop, some comparison comes steadily closer to
// changing its answer, as `i < n` does while i counts up.
#pragma once

#include <unordered_map>

#include "simulator/program/op.hpp"

namespace warplab::sim {

class LoopWatch {
 public:
  bool is_on() const { return on_; }
  void start() { on_ = true; }
  void reset();

  // Call before the op runs.
  void note(Warp& warp, const Op& op);

  // Stops watching. True if, at the rate since start(), a comparison will change its answer within
  // `periods` times as long again.
  bool finds_an_end_within(double periods);

 private:
  // The distance between a comparison's two sides.
  struct Gap {
    double first = 0;
    double last = 0;
    bool has_grown = false;
  };

  bool on_ = false;
  std::unordered_map<const Op*, Gap> gaps_;
};

}  // namespace warplab::sim
