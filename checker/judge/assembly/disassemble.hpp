// Compiles a user's files to PTX and SASS, and finds the instructions of each line that ran.
#pragma once

#include "judge/compile/program.hpp"
#include "model/gpu/assembly.hpp"
#include "model/gpu/profile.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

// The code is for the GPU that the simulator stands in for. The SASS needs nvdisasm, which is
// looked for beside nvcc and then on the PATH. Neither function may be used on a submission, since
// the compiler runs outside the sandbox.
Assembly assembly_of(const ProgramSources& sources, const Profiles& launches);
Assembly assembly_of(const Lab& lab, const Source& source, const Profiles& launches);

}  // namespace warplab
