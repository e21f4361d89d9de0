#include "simulator/trace/step_accesses.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/trace/optimized_requests.hpp"
#include "simulator/trace/peek.hpp"
#include "simulator/trace/request_cost.hpp"

namespace warplab::sim {

// The machine reports a request's stray lanes apart from the others. Here they come together again.
SeenAccess& StepAccesses::add_lanes(const Request& request, Mask lanes, const Region* region,
                                    TraceAccess::Kind kind) {
  const bool continues = !seen_.empty() && seen_.back().op == request.op &&
                         seen_.back().region == region && seen_.back().access.kind == kind &&
                         (seen_.back().access.request.lanes & lanes) == 0 &&
                         kind != TraceAccess::Kind::Fetch;
  if (!continues) seen_.push_back({{arrays_.index_of(region), kind}, request.op, region});
  WarpRequest& own = seen_.back().access.request;
  own.lanes |= lanes;
  own.bytes = request.size;
  for_lanes(region != nullptr ? lanes : 0, [&](int lane) {
    own.offsets[lane] = static_cast<int64_t>(request.address[lane] - region->base);
  });
  return seen_.back();
}

void StepAccesses::read_lanes(SeenAccess& seen, Mask lanes) {
  const WarpRequest& request = seen.access.request;
  for_lanes(lanes, [&](int lane) {
    std::memcpy(seen.bytes[lane].data(), seen.region->data + request.offsets[lane], request.bytes);
    if (!is_written(*seen.region, request.offsets[lane], request.bytes))
      seen.access.unwritten |= lane_bit(lane);
  });
}

void StepAccesses::add(const Access& access) {
  const Request& request = access.request;
  // A fetch has been reported already, and the kernel's arguments show as variables.
  if (request.op->unit == Unit::Texture || access.region.base == kParameterAddress) return;
  SeenAccess& seen = add_lanes(request, access.lanes, &access.region, kind_of(request.type));
  if (request.type != AccessType::Write) return read_lanes(seen, access.lanes);
  for_lanes(access.lanes, [&](int lane) {
    std::memcpy(seen.bytes[lane].data(), access.data + ptrdiff_t{lane} * request.size,
                request.size);
  });
}

void StepAccesses::add_stray(const Request& request, Mask lanes, const Region* near) {
  add_lanes(request, lanes, near, kind_of(request.type)).access.stray |= lanes;
}

// A filtered fetch mixes several texels, and each of them becomes an access.
void StepAccesses::add_fetch(const Fetch& fetch, const Region& memory, const Device& device) {
  arrays_.index_of_texture(memory, device);
  for (int texel = 0; texel < fetch.texels; ++texel) {
    Request request{fetch.op, AccessType::Read, Space::Global, fetch.texel_size, 0};
    for_lanes(fetch.lanes, [&](int lane) {
      request.address[lane] = fetch.address[lane][texel];
      if (memory.holds(request.address[lane], request.size)) request.lanes |= lane_bit(lane);
    });
    if (request.lanes != 0)
      read_lanes(add_lanes(request, request.lanes, &memory, TraceAccess::Kind::Fetch),
                 request.lanes);
  }
}

TraceAccess StepAccesses::finish(const SeenAccess& seen, Block& block, TraceTables& tables) {
  TraceAccess access = seen.access;
  const Mask inside = access.request.lanes & ~access.stray;
  const TypeLayout element = arrays_.element_of(access.array, seen.op->element_size);
  const auto element_size = static_cast<int64_t>(element.size);
  const int bytes = access.request.bytes;

  std::vector<LaneValues> rows(1);
  for_lanes(inside & ~access.unwritten, [&](int lane) {
    size_t count = 0;
    // These are counted from the lane's first byte.
    for (int64_t start = -(access.request.offsets[lane] % element_size); start < bytes;
         start += element_size) {
      for (const TypeField& field : element.fields) {
        const int64_t at = start + static_cast<int64_t>(field.offset);
        if (at < 0 || at + field.size > bytes) continue;
        uint64_t bits = 0;
        std::memcpy(&bits, &seen.bytes[lane][at], field.size);
        rows.resize(std::max(rows.size(), ++count));
        rows[count - 1][lane] = arrays_.value_of(field, bits, block);
      }
    }
  });
  for (const LaneValues& row : rows) access.values.push_back(tables.row(row));

  const TraceArray& array = arrays_[access.array];
  work_out_cost(access.request, inside, access.kind, array);
  if (access.changed_to)
    work_out_cost(*access.changed_to, access.changed_to->lanes, access.kind, array);
  // A wmma fragment's layout decides which bytes share a request, so the user cannot do better.
  if (seen.op->in_fragment && array.space == TraceArray::Space::Global)
    access.request.least_cost = access.request.cost;
  return access;
}

}  // namespace warplab::sim
