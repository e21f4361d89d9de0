// Chooses the code that nvcc makes for a GPU. A compute capability of 9.0 is written as 90.
#pragma once

#include <string>
#include <vector>

namespace warplab {

// The compute capabilities that our nvcc can compile for, in ascending order.
const std::vector<int>& supported_capabilities();

// nvcc's flag for that GPU. If nvcc does not know the GPU, this asks for the newest PTX that the
// GPU can run, which its driver then compiles. Throws Error if the GPU is too old for this nvcc.
std::string gpu_target_flag(int capability,
                            const std::vector<int>& supported = supported_capabilities());

// The flags for an object file that runs on every GPU from compute capability 7.5 on.
std::vector<std::string> portable_target_flags(
    const std::vector<int>& supported = supported_capabilities());

}  // namespace warplab
