// Runs the compiler or the linker once, and tells the machine's faults from the source's.
#pragma once

#include "judge/compile/build_result.hpp"
#include "judge/compile/confinement.hpp"

namespace warplab {

// Adds "-o PRODUCT" to the command. `scratch` is for its temporary files, and `sandbox` may be
// null. Throws Error when the fault is the machine's: a full disk, too little memory, a missing
// program.
BuildResult run_tool(Command command, const fs::path& product, const fs::path& scratch,
                     const Confinement* sandbox);

}  // namespace warplab
