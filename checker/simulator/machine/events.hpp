// What the machine tells its observers. Each check and counter is one.
#pragma once

#include "model/findings/finding.hpp"
#include "simulator/machine/address_pattern.hpp"
#include "simulator/machine/region.hpp"

namespace warplab::sim {

// One memory instruction of one warp, in one space, before any address has been checked.
struct Request {
  const Op* op;
  AccessType type;
  Space space;
  int size;
  Mask lanes;
  alignas(32) PerLane<uint64_t> address;
};

// The lanes of a request that fall inside one region of global or shared memory. It comes before
// the memory changes.
struct Access {
  const Request& request;
  Region& region;
  Mask lanes;
  const AddressPattern& pattern;  // of those lanes
  const uint8_t* data = nullptr;  // for a write: `size` bytes for each lane

  uint64_t first_offset() const { return offset(first_lane(lanes)); }

  uint64_t offset(int lane) const { return request.address[lane] - region.base; }
};

// Where each lane's texels lie in memory.
struct Fetch {
  const Op* op;
  Mask lanes;
  bool filtered;
  int texel_size;
  int64_t pitch;
  int texels;                                // for each lane
  PerLane<std::array<uint64_t, 8>> address;  // 0 for the border
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Which accesses it wants to hear of.
  virtual bool watches(Space /*shared_or_global*/) const { return true; }

  virtual void on_block_start() {}
  virtual void on_block_end() {}
  // Only for constant and local memory, which have no accesses.
  virtual void on_request(Warp& /*warp*/, const Request& /*request*/) {}
  virtual void on_access(Warp& /*warp*/, const Access& /*access*/) {}
  virtual void on_fetch(Warp& /*warp*/, const Fetch& /*fetch*/, Region& /*memory*/) {}
  virtual void on_divergence(Warp& /*warp*/, const Op& /*branch*/, Mask /*taken*/,
                             Mask /*not_taken*/) {}
  // All of the block's threads have met.
  virtual void on_block_barrier() {}

  // The rest are for simulator/trace.
  // These lanes' accesses were reported and left out. `near` is the array that they missed, or
  // null.
  virtual void on_stray(Warp& /*warp*/, const Request& /*request*/, Mask /*lanes*/,
                        const Region* /*near*/) {}
  // Only in a -G build.
  virtual void on_constant_read(Warp& /*warp*/, const Access& /*access*/) {}
  // The warp has reached an op that was added to the program in order to be observed.
  virtual void on_marker(Warp& /*warp*/, const Op& /*marker*/) {}
};

}  // namespace warplab::sim
