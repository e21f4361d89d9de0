// Loads, stores and atomics in any space, with every check made.
#pragma once

#include <functional>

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

// Calls `update` with each lane's bytes, one lane after another. `old` gets what they were.
void update_memory(Warp& warp, const Request& request, Payload& old,
                   const std::function<void(int lane, uint8_t* bytes, bool shared)>& update);

void fence(Warp& warp, Mask lanes, bool block_scope);

// One lane's read through a generic address, for printf and the like.
uint64_t read_scalar(Warp& warp, const Op& op, int lane, uint64_t address, int size);

}  // namespace warplab::sim
