// Finds out whether this machine has a GPU that warplab can use.
#pragma once

#include <optional>
#include <string>

#include "judge/execution/runner.hpp"

namespace warplab {

struct GpuSearch {
  std::optional<Device> device;
  std::string why_not;
};

// Asks the CUDA runtime, once, in a runner.
const GpuSearch& find_gpu();

// Throws Error, saying what `purpose` needs, if there is no usable GPU.
const Device& require_gpu(const char* purpose);

}  // namespace warplab
