// Gives each local variable of a -G build bounds of its own.
#pragma once

#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {

// nvcc packs all of a function's local variables into one array, so that an overrun of one lands in
// the next. In a -G build, each whose address is taken shows where it starts. This moves those
// apart, and fills in the array's `pieces`.
void separate_locals(Function& function);

}  // namespace warplab::ptx
