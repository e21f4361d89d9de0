// The part of a check that runs on a GPU.
#pragma once

#include "judge/check/check.hpp"

namespace warplab {

// Runs every case on the GPU and, if all is well so far, times the benchmarks.
void check_on_gpu(const Lab& lab, const Source& source, const NumberedCases& cases,
                  const CheckOptions& options, CheckResult& result);

}  // namespace warplab
