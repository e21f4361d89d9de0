// The data of one memory instruction, and which of its bytes are garbage: never written.
#pragma once

#include "simulator/machine/events.hpp"

namespace warplab::sim {

constexpr int kWidestAccess = 16;

using GarbageSource = finding::Uninitialized::Source;
using GarbageUse = finding::Uninitialized::Use;

// Where a garbage value came from.
struct Origin {
  // A value that is garbage in every bit, and that has been through nothing yet.
  static Origin of(GarbageSource source, Site site, int thread, uint64_t address = 0) {
    Origin origin{address, site, static_cast<uint16_t>(thread), source};
    origin.whole = true;
    origin.through_shared = source == GarbageSource::Shared;
    return origin;
  }

  uint64_t address;  // or the lane that a shuffle read
  Site site;
  uint16_t thread;
  GarbageSource source;
  bool whole : 1;     // all that was loaded was garbage, so it is not a struct's padding
  bool computed : 1;  // it has been through arithmetic
  bool through_shared : 1;
};

// Data on its way between memory and registers.
struct Payload {  // NOLINT(cppcoreguidelines-pro-type-member-init): only `tainted` lanes are read
  alignas(64) std::array<uint8_t, size_t{kLanes} * kWidestAccess> bytes;  // `size` for each lane
  Mask tainted = 0;
  PerLane<uint16_t> garbage_bytes;  // a bit for each
  PerLane<Origin> origin;

  uint8_t* of(int lane, int size) { return &bytes[static_cast<size_t>(lane) * size]; }
  const uint8_t* of(int lane, int size) const { return &bytes[static_cast<size_t>(lane) * size]; }
};

}  // namespace warplab::sim
