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

// For a finding. The address need not be inside the region.
ArrayOffset offset_in(const Region& region, uint64_t address, int element_size);

}  // namespace warplab::sim
