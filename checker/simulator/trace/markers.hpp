// Adds markers to a -G build's PTX, as instructions of our own.
//
// A debugger stops a thread and then looks up where each variable is. That goes wrong in a warp
// whose lanes are on different lines, and once a register has been reused. So instead each marker
// reports a variable's new value at the moment that it gets it, for the lanes that get it.
#pragma once

#include "simulator/decoder/decoder.hpp"
#include "simulator/trace/function_variables.hpp"

namespace warplab::sim {

void add_markers(ptx::Function& function, const FunctionVariables& variables,
                 const ptx::Module& module, const UserFiles& files, DebugTables& tables);

// The usual instruction set, and the markers.
void decode_with_markers(Decoder& decoder);

}  // namespace warplab::sim
