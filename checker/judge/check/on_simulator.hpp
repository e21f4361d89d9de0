// The part of a check that runs on the simulator.
#pragma once

#include "judge/check/check.hpp"
#include "judge/check/sampler.hpp"

#include <cstdint>
#include <optional>

namespace warplab {

// In steps. It is enough for one thread to do a whole counted case, and ends a loop that stores new
// values for ever.
constexpr uint64_t kLongestBlock = 400'000'000;

// Nothing if the file does not compile. The result then says why.
std::optional<SimulatedKernel> build_kernel(const Lab& lab, const Source& source,
                                            const CheckOptions& options, CheckResult& result);

// Builds the file, runs the cases, counts the targets and explains the benchmarks.
void check_on_simulator(const Lab& lab, const Source& source, const NumberedCases& cases,
                        const CheckOptions& options, CheckResult& result);

}  // namespace warplab
