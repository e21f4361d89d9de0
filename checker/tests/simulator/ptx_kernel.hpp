// Runs a few lines of PTX on the simulator's machine, with no nvcc and no CUDA runtime.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include "simulator/machine/findings.hpp"

namespace warplab::sim::testing {

// A property test tries this many seeds, from 0 on, and names the one that fails.
constexpr unsigned kSeeds = 200;

// The standard library's distributions differ between systems, and its engines do not.
inline uint32_t below(std::mt19937& random, uint32_t limit) { return random() % limit; }

struct KernelResult {
  std::vector<uint32_t> out;  // 256 words, which start as zero
  std::vector<LaunchFinding> findings;
  std::vector<int> finding_lines;     // of the body, counted from 1
  std::vector<int> last_store_lines;  // per byte of `out`, or 0 if nothing stored to it
};

// The body may use the registers %r0 to %r63, %p0 to %p63 and %rd0 to %rd7, and the 1024 bytes of
// the shared array `tile`. %r0 starts as the thread's index, %r1 as the block's, %rd0 as the
// address of `out`, and %rd1 as the address of out[%r0].
KernelResult run_kernel(const std::vector<std::string>& body, uint32_t threads,
                        uint32_t blocks = 1);

}  // namespace warplab::sim::testing
