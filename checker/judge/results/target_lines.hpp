// Which source lines make a kernel miss a target.
#pragma once

#include <string>
#include <vector>

#include "model/lab/lab.hpp"

namespace warplab {

struct TargetLines {
  struct Line {
    std::string file;
    int line = 0;
    double share = 0;
  };

  std::vector<Line> largest;  // up to three, the largest share first
  // The target does not depend on any line's counters, but on how the work is divided among the
  // threads. The shares are then of the instructions, and not of the target's value.
  bool by_instructions = false;
};

// `launches` are the counted case's, and `outputs` is that case's size.
TargetLines lines_behind(const Target& target, const Profiles& launches, double outputs);

}  // namespace warplab
