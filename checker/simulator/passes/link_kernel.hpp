// From a kernel's PTX to a Program that the machine can run.
#pragma once

#include "simulator/instructions/families.hpp"
#include "simulator/program/library.hpp"

namespace warplab::sim {

// Decodes a kernel of `module` and every function that it can call. An instruction that the
// simulator does not support becomes an op that stops the launch if it is ever reached.
Program link_kernel(const Library& library, const LoadedModule& module, const ptx::Function& kernel,
                    Decoder::InstructionSet instruction_set = decode_instruction);

}  // namespace warplab::sim
