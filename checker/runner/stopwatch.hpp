// Times work on a GPU's default stream, from a cold L2 cache. docs/timing.md gives the method.
//
// The stopwatch has kernels of its own, so it is compiled for the GPU at hand when it is first
// needed. The runner loads it as a module, and looks for this function by name.
#pragma once

#include <functional>

#include "model/protocol/runner_protocol.hpp"

// Throws warplab::CudaFailure.
extern "C" void warplab_time_work(const std::function<void()>& work,
                                  warplab::protocol::Timing& timing);

// Launches a kernel that does about that many operations on floats, and nothing else.
extern "C" void warplab_do_arithmetic(uint64_t operations);
