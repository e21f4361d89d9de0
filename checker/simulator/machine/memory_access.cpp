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

Mask lanes_inside_local_arrays(Warp& warp, const Request& request) {
  Mask inside = request.lanes;
  for_lanes(request.op->in_frame ? 0 : inside, [&](int lane) {
    if (warp.local().addressable(request.address[lane], request.size, lane)) return;
    inside &= ~lane_bit(lane);
    report_stray_local(warp, request, lane);
  });
  return inside;
}

// Those of the lanes whose generic address is in the same space as the first one's.
Request part_in_one_space(const Request& request, Mask lanes) {
  Request part = request;
  part.space = space_of(request.address[first_lane(lanes)]);
  part.lanes = 0;
  for_lanes(lanes, [&](int lane) {
    part.lanes |= space_of(request.address[lane]) == part.space ? lane_bit(lane) : 0;
  });
  if (part.space != Space::Global) {
    for (uint64_t& address : part.address) address %= kWindowSize;
  }
  return part;
}

// Splits a request by the region that each lane falls in. Usually there is one.
template <class Visit>
void visit_regions(Warp& warp, const Request& request, Visit& visit) {
  Block& block = warp.block();
  const int size = request.size;
  for (Mask left = request.lanes; left != 0;) {
    const int first = first_lane(left);
    const uint64_t address = request.address[first];
    const AddressPattern* pattern = &block.patterns().find(request.address, left, size);
    if (!pattern->aligned || (address & (size - 1U)) != 0) check_alignment(warp, request);
    Region* region = request.space == Space::Shared ? block.shared_array_near(address)
                                                    : block.global_region(address, size);
    if (region == nullptr || !region->holds(address, size)) {
      report_stray(warp, request, first);
      left &= ~lane_bit(first);
      continue;
    }
    Mask inside = left;
    if (!region->holds(address + pattern->lowest, size) ||
        !region->holds(address + pattern->highest, size)) {
      for_lanes(left, [&](int lane) {
        if (!region->holds(request.address[lane], size)) inside &= ~lane_bit(lane);
      });
    }
    left &= ~inside;
    if (request.type != AccessType::Read) inside = writable_lanes(warp, request, *region, inside);
    if (inside == 0) continue;
    if (inside != pattern->lanes) pattern = &block.patterns().find(request.address, inside, size);
    visit(Access{request, *region, inside, *pattern});
  }
}

// `visit` gets each access to a region, and `visit_own` each request to local memory with the lanes
// that are inside it.
template <class Visit, class VisitOwn>
void route(Warp& warp, const Request& whole, Visit visit, VisitOwn visit_own) {
  Block& block = warp.block();
  Request part;  // NOLINT(cppcoreguidelines-pro-type-member-init): only generic requests need it
  for (Mask left = whole.lanes; left != 0;) {
    if (whole.space == Space::Generic) part = part_in_one_space(whole, left);
    const Request& request = whole.space == Space::Generic ? part : whole;
    left &= ~request.lanes;
    block.add_work(kWorkOfAnAccess);
    if (request.space >= Space::Local && !request.op->in_frame) {
      check_alignment(warp, request);
      block.notify(&Observer::on_request, warp, request);
    }
    if (request.space != Space::Local) {
      visit_regions(warp, request, visit);
    } else if (const Mask inside = lanes_inside_local_arrays(warp, request); inside != 0) {
      visit_own(request, inside);
    }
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

// Calls work(lane, distance from the first lane, bytes). The bytes are a constant, and may be those
// of a whole warp or of half of one.
template <int Size, class Work>
void for_pieces(const AddressPattern& pattern, Work work) {
  constexpr int kHalf = kLanes / 2;
  const int64_t* const distance = pattern.distance.data();
  if ((pattern.follows | lane_bit(0) | lane_bit(kHalf)) == kAllLanes) {
    for (const int lane : {0, kHalf})
      work(lane, distance[lane], std::integral_constant<int, kHalf * Size>());
  } else if (pattern.lanes == kAllLanes) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane)
      work(lane, distance[lane], std::integral_constant<int, Size>());
  } else {
    for_lanes(pattern.lanes,
              [&](int lane) { work(lane, distance[lane], std::integral_constant<int, Size>()); });
  }
}

void find_unwritten(Warp& warp, const Access& access, Payload& payload) {
  constexpr int64_t kShortSpan = 1024;
  const AddressPattern& pattern = access.pattern;
  const uint8_t* const written = access.region.written + access.first_offset();
  const int64_t span = pattern.highest - pattern.lowest + pattern.size;
  if (span <= kShortSpan && std::memchr(written + pattern.lowest, 0, span) == nullptr) return;
  pattern.for_runs([&](int first, int count) {
    const auto has_unwritten = [&](int lane, size_t lanes) {
      return std::memchr(written + pattern.distance[lane], 0, lanes * pattern.size) != nullptr;
    };
    if (!has_unwritten(first, count)) return;
    for (int lane = first; lane < first + count; ++lane) {
      if (has_unwritten(lane, 1)) note_unwritten(warp, access, lane, payload);
    }
  });
}

void gather(const Access& access, Payload& payload) {
  const uint8_t* const data = access.region.data + access.first_offset();
  if (access.pattern.halves_agree && access.pattern.size == 4) {
    auto* const out = reinterpret_cast<uint32_t*>(payload.bytes.data());
    for (const int half : {0, kLanes / 2})
      std::fill_n(out + half, kLanes / 2,
                  *reinterpret_cast<const uint32_t*>(data + access.pattern.distance[half]));
    return;
  }
  with_size(access.request.size, [&](auto size) {
    for_pieces<size>(access.pattern,
                     [&payload, data, size](int lane, int64_t distance, auto bytes) {
                       std::memcpy(payload.of(lane, size), data + distance, bytes);
                     });
  });
}

void scatter(const Access& access) {
  const Region& region = access.region;
  uint8_t* const data = region.data + access.first_offset();
  uint8_t* const written = region.all_written ? nullptr : region.written + access.first_offset();
  with_size(access.request.size, [&](auto size) {
    for_pieces<size>(access.pattern,
                     [=, from = access.data](int lane, int64_t distance, auto bytes) {
                       std::memcpy(data + distance, from + ptrdiff_t{lane} * size, bytes);
                       if (written != nullptr) std::memset(written + distance, 1, bytes);
                     });
  });
}

void keep_for_undo(Block& block, const Access& access) {
  UndoLog::Directory& directory = block.undo_log().directory(access.region);
  const uint64_t lowest = access.first_offset() + access.pattern.lowest;
  const uint64_t highest = access.first_offset() + access.pattern.highest;
  if (lowest / SavedPage::kSize == highest / SavedPage::kSize) {
    directory.page(lowest, access.region, lowest);
    return;
  }
  access.pattern.for_runs([&](int first, int count) {  // a run is shorter than a page
    for (const uint64_t offset : {access.offset(first), access.offset(first + count - 1)})
      directory.page(offset, access.region, offset);
  });
}

// Garbage that is stored leaves the memory as good as unwritten.
void store_garbage(Warp& warp, const Access& access, const Payload& payload, int lane) {
  Region& region = access.region;
  const bool shared = region.kind == Region::Kind::Shared;
  if (!shared && warp.garbage().check_escape(*access.request.op, payload.origin[lane], region))
    return;
  if (shared) region.all_written = false;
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

uint64_t value_of(const uint8_t* bytes, int size) {
  uint64_t value = 0;
  with_size(std::min(size, 8),
            [&](auto known) { std::memcpy(&value, bytes, std::min<int>(known, 8)); });
  return value;
}

// What a strong access means for the order of threads, and for loops that wait. It is called once
// the memory has changed. `before` has the values that it read, if it read any.
void synchronise(Warp& warp, const Access& access, const Payload& before) {
  Block& block = warp.block();
  const Request& request = access.request;
  const Op& op = *request.op;
  const bool reads = request.type != AccessType::Write;
  const bool writes = request.type != AccessType::Read;
  const auto changed = [&](int lane) {
    return !reads || value_of(before.of(lane, request.size), request.size) !=
                         value_of(access.region.data + access.offset(lane), request.size);
  };
  for_lanes(writes && warp.paths().size() > 1 ? access.lanes : 0, [&](int lane) {
    if (changed(lane)) warp.wake_spinners();
  });
  if (reads && op.result_used) {
    for_lanes(access.lanes, [&](int lane) {
      warp.note_poll(request.address[lane], value_of(before.of(lane, request.size), request.size));
    });
  }
  if (!block.program().has_fences) return;

  Ordering& ordering = block.ordering();

  const Scope scope = access.region.kind == Region::Kind::Shared ? Scope::Block : op.scope;
  for_lanes(access.lanes, [&](int lane) {
    const uint64_t address = request.address[lane];
    const int thread = warp.thread(lane);
    const bool is_zero = value_of(access.region.data + access.offset(lane), request.size) == 0;
    if (op.may_lock && !is_zero && value_of(before.of(lane, request.size), request.size) == 0) {
      ordering.lock(thread, address);
    } else if (reads) {
      ordering.acquire(thread, address);
    }
    if (!writes) return;
    const std::optional<Scope> reach = is_zero ? ordering.unlock(thread, address, scope) : scope;
    if (reach) ordering.release(thread, address, *reach);
  });
}

inline void announce(Warp& warp, const Access& access) {
  if (access.region.kind == Region::Kind::Constant) {
    if (warp.block().program().debug)
      warp.block().notify(&Observer::on_constant_read, warp, access);
    return;
  }
  const Op& op = *access.request.op;
  const bool global = access.region.kind != Region::Kind::Shared;
  if (op.strong && global) warp.block().launch().require_order();
  warp.block().notify_access(warp, access);
  if (access.request.type != AccessType::Read && global) keep_for_undo(warp.block(), access);
  if (op.releases) fence(warp, access.lanes, op.scope);
}

}  // namespace

void fence(Warp& warp, Mask lanes, Scope scope) {
  warp.block().launch().require_order();
  warp.block().ordering().fence(warp.index(), lanes, scope);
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
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) request.address[lane] = (base[lane] + offset) & bits;
  } else {
    const uint32_t* base = warp.lanes<uint32_t>(reg);
    for (int lane = 0; lane < kLanes; ++lane)
      request.address[lane] = base[lane] + static_cast<uint32_t>(offset);
  }
  return request;
}

void read_memory(Warp& warp, const Request& request, Payload& payload) {
  Mask read = 0;
  const auto read_region = [&](const Access& access) {
    read |= access.lanes;
    announce(warp, access);
    gather(access, payload);
    if (!access.region.all_written) find_unwritten(warp, access, payload);
    if (request.op->strong) synchronise(warp, access, payload);
  };
  route(warp, request, read_region, [&](const Request& part, Mask lanes) {
    read |= lanes;
    warp.local().read(part, lanes, payload,
                      fresh_origin(warp, *part.op, GarbageSource::Local, 0, 0));
  });
  for_lanes(request.lanes & ~read,
            [&](int lane) { std::fill_n(payload.of(lane, request.size), request.size, 0); });
}

void write_memory(Warp& warp, const Request& request, const Payload& payload) {
  const auto write_region = [&](Access access) {
    access.data = payload.bytes.data();
    announce(warp, access);
    scatter(access);
    for_lanes(access.lanes & payload.tainted,
              [&](int lane) { store_garbage(warp, access, payload, lane); });
    if (request.op->strong) synchronise(warp, access, payload);
    warp.block().ordering().note_store(warp.index(), access.lanes);
  };
  route(warp, request, write_region,
        [&](const Request& part, Mask lanes) { warp.local().write(part, lanes, payload); });
}

void update_memory(Warp& warp, const Request& request, Payload& old, UpdateLanes update) {
  const Op& op = *request.op;
  std::fill_n(old.bytes.begin(), kLanes * request.size, 0);
  const auto update_region = [&](const Access& access) {
    announce(warp, access);
    if (!access.region.all_written) find_unwritten(warp, access, old);
    update(warp, access, old);
    synchronise(warp, access, old);
    for_lanes(access.lanes & old.tainted, [&](int lane) {
      std::memset(access.region.written + access.offset(lane), 1, request.size);
      old.origin[lane].computed = !op.overwrites;
      if (!op.overwrites) store_garbage(warp, access, old, lane);
    });
  };
  route(warp, request, update_region, [&](const Request& part, Mask lanes) {
    report_local_atomic(warp, part, first_lane(lanes));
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
