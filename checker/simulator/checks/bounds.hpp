// Accesses that are out of bounds or misaligned. One that would fault on a GPU throws Fault; one
// that a GPU would let pass is reported and left out, so that the run can go on to find more.
#pragma once

#include "simulator/machine/block.hpp"

namespace warplab::sim {

void check_alignment(Warp& warp, const Request& request);
void report_stray(Warp& warp, const Request& request, int lane);
void report_stray_local(Warp& warp, const Request& request, int lane);
[[noreturn]] void report_local_atomic(Warp& warp, const Request& request, int lane);

// Reports, and leaves out, the lanes that store to constants, to inputs or to padding.
Mask writable_lanes(Warp& warp, const Request& request, const Region& region, Mask lanes);

// "element 5 of `in`", or "offset 6 of `in`" where it is no whole element. Also fills in the
// finding's array and offset.
std::string describe_place(Launch& launch, const Region& region, int64_t offset, int element_size,
                           Finding& finding);

}  // namespace warplab::sim
