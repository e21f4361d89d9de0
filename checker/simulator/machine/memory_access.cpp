#include "simulator/machine/memory_access.hpp"

#include "simulator/machine/bounds.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kWorkOfAnAccess = 24;

// Calls `work` with the size as a constant, so that each lane's copy is one host instruction.
template <class Work>
void with_size(int size, Work work) {
  switch (size) {
    case 1:
      return work(std::integral_constant<int, 1>());
    case 2:
      return work(std::integral_constant<int, 2>());
    case 4:
      return work(std::integral_constant<int, 4>());
    case 8:
      return work(std::integral_constant<int, 8>());
    default:
      return work(std::integral_constant<int, kWidestAccess>());
  }
}

template <class Visit>
void visit_local(Warp& warp, const Request& request, Visit& visit) {
  Mask inside = request.lanes;
  for_lanes(request.op->in_frame ? 0 : inside, [&](int lane) {
    if (warp.local().addressable(request.address[lane], request.size, lane)) return;
    inside &= ~lane_bit(lane);
    report_stray_local(warp, request, lane);
  });
  if (inside != 0) visit(request, nullptr, inside);
}

// Splits a request by the region that each lane falls in. Usually there is one.
template <class Visit>
void visit_regions(Warp& warp, const Request& request, Visit& visit) {
  Block& block = warp.block();
  block.add_work(kWorkOfAnAccess);
  if (!request.op->in_frame) {
    check_alignment(warp, request);
    block.notify(&Observer::on_request, warp, request);
  }
  if (request.space == Space::Local) {
    visit_local(warp, request, visit);
    return;
  }

  for (Mask left = request.lanes; left != 0;) {
    const int first = first_lane(left);
    const uint64_t address = request.address[first];
    Region* region = request.space == Space::Shared ? block.shared_array_near(address)
                                                    : block.global_region(address, request.size);
    if (region == nullptr || !region->holds(address, request.size)) {
      report_stray(warp, request, first);
      left &= ~lane_bit(first);
      continue;
    }
    Mask inside = left;
    if (!all_within(request.address, left, region->base,
                    region->base + region->size - request.size)) {
      for_lanes(left, [&](int lane) {
        if (!region->holds(request.address[lane], request.size)) inside &= ~lane_bit(lane);
      });
    }
    left &= ~inside;
    if (request.type != AccessType::Read) inside = writable_lanes(warp, request, *region, inside);
    if (inside != 0) visit(request, region, inside);
  }
}

// `visit` gets a request in one space, a region (null for local memory) and the lanes inside it.
template <class Visit>
void route(Warp& warp, const Request& request, Visit visit) {
  if (request.space != Space::Generic) {
    visit_regions(warp, request, visit);
    return;
  }
  for (Mask left = request.lanes; left != 0;) {
    Request part = request;
    part.space = space_of(request.address[first_lane(left)]);
    part.lanes = 0;
    for_lanes(left, [&](int lane) {
      part.lanes |= space_of(request.address[lane]) == part.space ? lane_bit(lane) : 0;
    });
    if (part.space != Space::Global) {
      for (uint64_t& address : part.address) address %= kWindowSize;
    }
    left &= ~part.lanes;
    visit_regions(warp, part, visit);
  }
}

Origin fresh_origin(Warp& warp, const Op& op, GarbageSource source, int lane, uint64_t address) {
  Origin origin = Origin::of(source, warp.site_of(op), warp.thread(lane), address);
  origin.whole = false;  // until the caller has looked at the bytes
  return origin;
}

void note_unwritten(Warp& warp, const Access& access, int lane, Payload& payload) {
  const int size = access.request.size;
  const Region& region = access.region;
  unsigned garbage = 0;
  for (int i = 0; i < size; ++i)
    garbage |= region.written[access.offset(lane) + i] == 0 ? lane_bit(i) : 0;
  const bool shared = region.kind == Region::Kind::Shared;
  Origin origin =
      fresh_origin(warp, *access.request.op, shared ? GarbageSource::Shared : GarbageSource::Global,
                   lane, access.request.address[lane] + first_lane(garbage));
  origin.whole = lane_count(garbage) == size;
  if (shared) {
    const auto& origins = warp.block().shared_origins();
    const auto stored =
        origins.find(region.shared_offset + access.offset(lane) + first_lane(garbage));
    if (stored != origins.end()) origin = stored->second;
    origin.through_shared = true;
  }
  payload.tainted |= lane_bit(lane);
  payload.garbage_bytes[lane] = garbage;
  payload.origin[lane] = origin;
}

void gather(Warp& warp, const Access& access, Payload& payload) {
  const Region& region = access.region;
  with_size(access.request.size, [&](auto size) {
    // Copied out first, since a store of bytes could change any of them as far as the compiler
    // knows.
    const uint8_t* const data = region.data;
    const uint64_t base = region.base;
    const uint64_t* const addresses = access.request.address.data();
    for_lanes(access.lanes, [&](int lane) {
      std::memcpy(payload.of(lane, size), data + (addresses[lane] - base), size);
    });
    if (region.all_written) return;
    constexpr std::array<uint8_t, kWidestAccess> kWritten{1, 1, 1, 1, 1, 1, 1, 1,
                                                          1, 1, 1, 1, 1, 1, 1, 1};
    for_lanes(access.lanes, [&](int lane) {
      if (std::memcmp(region.written + access.offset(lane), kWritten.data(), size) != 0) {
        note_unwritten(warp, access, lane, payload);
      }
    });
  });
}

void keep_for_undo(Block& block, const Access& access) {
  if (access.region.kind == Region::Kind::Shared) return;
  UndoLog::Directory& directory = block.undo_log().directory(access.region);
  uint64_t last_page = ~uint64_t{0};
  for_lanes(access.lanes, [&](int lane) {
    const uint64_t offset = access.offset(lane);
    if (std::exchange(last_page, offset / SavedPage::kSize) != offset / SavedPage::kSize) {
      directory.page(offset, access.region, offset);
    }
  });
}

// Garbage that is stored leaves the memory as good as unwritten.
void store_garbage(Warp& warp, const Access& access, const Payload& payload, int lane) {
  Region& region = access.region;
  const bool shared = region.kind == Region::Kind::Shared;
  if (!shared && warp.garbage().check_escape(*access.request.op, payload.origin[lane], region))
    return;
  if (region.all_written) {
    if (region.stored_garbage != StoredGarbage::IsHarmless) return;
    warp.block().launch().require_order();
    std::memset(region.written, 1, region.size);
    region.all_written = false;
  }
  for_lanes(payload.garbage_bytes[lane], [&](int byte) {
    const uint64_t offset = access.offset(lane) + byte;
    region.written[offset] = 0;
    if (shared) warp.block().shared_origins()[region.shared_offset + offset] = payload.origin[lane];
  });
}

// What a strong access means for the order of threads, and for loops that wait.
void synchronise(Warp& warp, const Access& access, int lane) {
  Block& block = warp.block();
  const Request& request = access.request;
  const bool shared = access.region.kind == Region::Kind::Shared;
  if (block.ordering().has_releases()) block.notify(&Observer::on_partial_sync);
  if (request.type != AccessType::Write) {
    uint64_t value = 0;
    std::memcpy(&value, access.region.data + access.offset(lane), std::min(request.size, 8));
    warp.note_poll(request.address[lane], value);
    block.ordering().acquire(warp.thread(lane), request.address[lane], shared);
  }
  if (request.type != AccessType::Read)
    block.ordering().release(warp.thread(lane), request.address[lane], shared);
}

void announce(Warp& warp, const Access& access) {
  const Op& op = *access.request.op;
  const bool fixed = access.region.kind == Region::Kind::Constant;
  if (op.strong && access.region.kind != Region::Kind::Shared && !fixed)
    warp.block().launch().require_order();
  if (!fixed) warp.block().notify(&Observer::on_access, warp, access);
  if (access.request.type != AccessType::Read) keep_for_undo(warp.block(), access);
  if (op.releases) fence(warp, access.lanes, op.block_scope);
}

}  // namespace

void fence(Warp& warp, Mask lanes, bool block_scope) {
  warp.block().notify(&Observer::on_partial_sync);
  warp.block().launch().require_order();
  warp.block().ordering().fence(warp.index(), lanes, block_scope);
}

Request make_request(Warp& warp, const Op& op, AccessType type, Space space, int size,
                     int address_input, int64_t offset) {
  Request request;  // NOLINT(cppcoreguidelines-pro-type-member-init): zeroing it would cost as much
                    // again
  request.op = &op;
  request.type = type;
  request.space = space;
  request.size = size;
  request.lanes = warp.active();
  const Reg reg = op.in[address_input];
  if (op.in_frame) {
    request.address.fill(warp.frame_base() + offset);
    return request;
  }
  if (warp.garbage().any()) warp.garbage().check_use(op, reg, warp.active(), GarbageUse::Address);
  if (has_lane(op.wide_ins, address_input)) {
    const uint64_t* base = warp.lanes<uint64_t>(reg);
    // The hardware has only 32 bits for a shared address, and code relies on the wrap.
    const uint64_t bits = space == Space::Shared ? kWindowSize - 1 : ~uint64_t{0};
    for (int lane = 0; lane < kLanes; ++lane) request.address[lane] = (base[lane] + offset) & bits;
  } else {
    const uint32_t* base = warp.lanes<uint32_t>(reg);
    for (int lane = 0; lane < kLanes; ++lane)
      request.address[lane] = base[lane] + static_cast<uint32_t>(offset);
  }
  return request;
}

void read_memory(Warp& warp, const Request& request, Payload& payload) {
  std::fill_n(payload.bytes.begin(), kLanes * request.size, 0);
  route(warp, request, [&](const Request& part, Region* region, Mask lanes) {
    if (region == nullptr) {
      warp.local().read(part, lanes, payload,
                        fresh_origin(warp, *part.op, GarbageSource::Local, 0, 0));
      return;
    }
    const Access access{part, *region, lanes, nullptr};
    announce(warp, access);
    gather(warp, access, payload);
    if (part.op->strong) for_lanes(lanes, [&](int lane) { synchronise(warp, access, lane); });
  });
}

void write_memory(Warp& warp, const Request& request, const Payload& payload) {
  route(warp, request, [&](const Request& part, Region* region, Mask lanes) {
    if (region == nullptr) {
      warp.local().write(part, lanes, payload);
      return;
    }
    const Access access{part, *region, lanes, payload.bytes.data()};
    announce(warp, access);
    with_size(part.size, [&](auto size) {
      for_lanes(lanes, [&](int lane) {
        std::memcpy(region->data + access.offset(lane), payload.of(lane, size), size);
        if (!region->all_written) std::memset(region->written + access.offset(lane), 1, size);
      });
    });
    for_lanes(lanes & payload.tainted,
              [&](int lane) { store_garbage(warp, access, payload, lane); });
    if (!part.op->strong) return;
    for_lanes(lanes, [&](int lane) { synchronise(warp, access, lane); });
    warp.wake_spinners();
  });
}

void update_memory(Warp& warp, const Request& request, Payload& old,
                   const std::function<void(int, uint8_t*, bool)>& update) {
  const int size = request.size;
  std::fill_n(old.bytes.begin(), kLanes * size, 0);
  route(warp, request, [&](const Request& part, Region* region, Mask lanes) {
    if (region == nullptr) report_local_atomic(warp, part, first_lane(lanes));
    const Access access{part, *region, lanes, nullptr};
    announce(warp, access);
    gather(warp, access, old);
    for_lanes(lanes, [&](int lane) {
      uint8_t* bytes = region->data + access.offset(lane);
      synchronise(warp, access, lane);
      std::memcpy(old.of(lane, size), bytes, size);
      update(lane, bytes, region->kind == Region::Kind::Shared);
      if (std::memcmp(old.of(lane, size), bytes, size) != 0) warp.wake_spinners();
      if (!has_lane(old.tainted, lane)) return;
      std::memset(region->written + access.offset(lane), 1, size);
      old.origin[lane].computed = !part.op->overwrites;
      if (!part.op->overwrites) store_garbage(warp, access, old, lane);
    });
  });
}

uint64_t read_scalar(Warp& warp, const Op& op, int lane, uint64_t address, int size) {
  Request request{&op, AccessType::Read, Space::Generic, size, lane_bit(lane)};
  request.address[lane] = address;
  Payload payload;
  read_memory(warp, request, payload);
  if (payload.tainted != 0) warp.garbage().report(op, payload.origin[lane], GarbageUse::Output);
  uint64_t value = 0;
  std::memcpy(&value, payload.of(lane, size), size);
  return value;
}

}  // namespace warplab::sim
