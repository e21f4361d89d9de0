// What the decoders of memory instructions share.
#pragma once

#include "simulator/decoder/decoder.hpp"
#include "simulator/machine/memory_access.hpp"

namespace warplab::sim {

// Generic if none is named. Parameters are constants in a kernel, and local in a function.
Space take_space(Decoder& d);

// 1, 2 or 4.
size_t take_vector_length(Decoder& d);

void ignore_cache_hints(Decoder& d);

struct Consistency {
  bool strong = false;
  bool releases = false;
  bool acquires = false;
  Scope scope = Scope::Device;
};
Consistency take_consistency(Decoder& d);

// Emits an op whose first input is that address.
Op& emit_access(Decoder& d, Handler run, Form form, Space space, Decoder::Address address, int size,
                Consistency consistency, const std::vector<Reg>& outs,
                std::vector<Reg> other_inputs);

// The request that such an op makes.
inline Request request_of(Warp& warp, const Op& op, AccessType type) {
  return make_request(warp, op, type, op.space, op.size, 0, op.offset);
}

// Lands the active lanes' asynchronous copies, but for those of the last `groups_left` groups. A
// negative number takes in the copies that are in no group yet.
void land_copies(Warp& warp, int64_t groups_left);

// cp.async.bulk and cp.async.mbarrier.arrive, which signal an mbarrier.
void decode_bulk_copy(Decoder& d);
void decode_arrival_of_copies(Decoder& d);

}  // namespace warplab::sim
