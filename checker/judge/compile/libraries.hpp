// NVIDIA's libraries, which come as machine code and so cannot be simulated.
#pragma once

#include <optional>

#include "judge/compile/source.hpp"
#include "model/findings/problem.hpp"

namespace warplab {

// Whether that is the name of one of NVIDIA's compiled libraries, or of one of their calls or
// headers.
bool is_nvidia_library(const std::string& name);

// The use of one that made a build fail, going by the compiler's or the linker's words.
std::optional<problem::Unsupported> find_library_use(const std::string& diagnostics,
                                                     const std::vector<Source>& files);

}  // namespace warplab
