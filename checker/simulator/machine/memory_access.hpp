// Loads, stores and atomics in any space, with every check made.
#pragma once

#include "simulator/machine/block.hpp"

namespace warplab::sim {

inline Space space_of(uint64_t generic) {
  if (generic - kSharedWindow < kWindowSize) return Space::Shared;
  return generic - kLocalWindow < kWindowSize ? Space::Local : Space::Global;
}

// The active lanes' request for in[address_input] + offset.
Request make_request(Warp& warp, const Op& op, AccessType type, Space space, int size,
                     int address_input, int64_t offset);

// Lanes that are out of bounds read zero and write nothing.
void read_memory(Warp& warp, const Request& request, Payload& payload);
void write_memory(Warp& warp, const Request& request, const Payload& payload);

// `update` must take the access's lanes in order, copy each one's bytes to `old`, and change them.
using UpdateLanes = void (*)(Warp& warp, const Access& access, Payload& old);
void update_memory(Warp& warp, const Request& request, Payload& old, UpdateLanes update);

void fence(Warp& warp, Mask lanes, Scope scope);

// One lane's read through a generic address, for printf and the like.
uint64_t read_scalar(Warp& warp, const Op& op, int lane, uint64_t address, int size);

}  // namespace warplab::sim
