// The flags of `lab run --nvcc`.
#pragma once

#include "judge/compile/program.hpp"

namespace warplab {

// Each text is split into words as a shell would split it, but nothing in it is expanded. Flags
// that choose a GPU are left out, since the simulator is an H100. Throws Error for a flag that
// would change what nvcc makes, such as -o or -ptx.
void add_user_flags(const std::vector<std::string>& texts, ProgramSources& sources);

}  // namespace warplab
