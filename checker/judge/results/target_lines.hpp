// Which source lines make a kernel miss a target.
#pragma once

#include <cstdint>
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
  // A target on how the work is divided, or on the timeline, is not a sum over lines. The shares
  // are then of the instructions or of the time, instead of the target's value.
  enum class Whole : uint8_t { Value, Instructions, Time };
  Whole share_of = Whole::Value;
};

// `launches` are the counted case's, and `outputs` is that case's size.
TargetLines lines_behind(const Target& target, const Profiles& launches, double outputs);

// For a target on the timeline: the lines whose copies and kernels keep the GPU busy the longest.
TargetLines lines_behind(const Timeline& timeline);

}  // namespace warplab
