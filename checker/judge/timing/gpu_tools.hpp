// The checker's own CUDA code, compiled for the GPU at hand when it is first needed.
#pragma once

#include "support/files.hpp"

namespace warplab {

// The module of runner/stopwatch.cu, for Runner::load_stopwatch.
fs::path build_stopwatch();

// The program of probe.cu, which measures a GPU for `lab calibrate`.
fs::path build_probe();

}  // namespace warplab
