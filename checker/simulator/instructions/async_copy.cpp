// cp.async. A copy reads at once and lands as late as it may, so that a missing wait shows.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

// The inputs are the target, the source and the number of bytes to read. The mode is the source's
// offset.
void start_copy(Warp& warp, const Op& op) {
  PendingCopy copy{request_of(warp, op, AccessType::Write), {}, warp.copy_groups()};
  Request source = make_request(warp, op, AccessType::Read, Space::Global, op.size, 1,
                                static_cast<int64_t>(op.mode));
  Mask partial = 0;
  for_lanes(source.lanes,
            [&](int lane) { partial |= warp.input(op, 2, lane) < op.size ? lane_bit(lane) : 0; });
  source.lanes &= ~partial;
  if (source.lanes != 0) read_memory(warp, source, copy.payload);
  for_lanes(partial, [&](int lane) {
    for (uint64_t i = 0; i < warp.input(op, 2, lane); ++i) {
      copy.payload.of(lane, op.size)[i] = read_scalar(warp, op, lane, source.address[lane] + i, 1);
    }
  });
  warp.pending_copies().push_back(copy);
}

void commit_group(Warp& warp, const Op& /*op*/) { ++warp.copy_groups(); }
void wait_for_groups(Warp& warp, const Op& op) { land_copies(warp, op.offset); }

uint32_t unless_ignored(uint32_t size, uint32_t ignored) { return size & ~ignored; }

void decode_copy(Decoder& d) {
  const bool has_policy = d.has("L2::cache_hint");
  ignore_cache_hints(d);
  if (take_space(d) != Space::Shared || take_space(d) != Space::Global) throw UnsupportedCode{};
  const Decoder::Address target = d.address(d.operand(0), Space::Shared);
  const Decoder::Address source = d.address(d.operand(1), Space::Global);
  const uint64_t size = d.operand(2).value;
  if ((size != 4 && size != 8 && size != 16) || source.base == kNoReg) throw UnsupportedCode{};
  Reg read = d.constant(size);
  if (d.operand_count() > (has_policy ? 4 : 3)) {
    const Reg given = d.in(3, kU32);
    read = d.is_predicate(d.operand(3)) ? d.temporary(false) : given;
    if (read != given) d.emit(map<unless_ignored>, {read}, {d.constant(size), given});
  }
  emit_access(d, start_copy, Form::Other, Space::Shared, target, static_cast<int>(size), {}, {},
              {source.base, read})
      .mode = source.offset;
}

void copy(Decoder& d) {
  if (!d.take("async")) throw UnsupportedCode{};
  if (d.take("bulk")) {
    decode_bulk_copy(d);
  } else if (d.take("mbarrier")) {
    decode_arrival_of_copies(d);
  } else if (d.take("commit_group")) {
    d.emit(commit_group, {}, {}, Unit::Control);
  } else if (const int wait = d.take_one_of({"wait_group", "wait_all"}); wait >= 0) {
    d.emit(wait_for_groups, {}, {}, Unit::Control).offset =
        wait == 0 ? static_cast<int64_t>(d.operand(0).value) : -1;
  } else {
    decode_copy(d);
  }
}

}  // namespace

void land_copies(Warp& warp, int64_t groups_left) {
  std::deque<PendingCopy>& copies = warp.pending_copies();
  for (PendingCopy& copy : copies) {
    if (static_cast<int64_t>(warp.copy_groups() - copy.group) <= groups_left) break;
    Request landing = copy.request;
    landing.lanes &= warp.active();
    copy.request.lanes &= ~warp.active();
    if (landing.lanes != 0) write_memory(warp, landing, copy.payload);
  }
  while (!copies.empty() && copies.front().request.lanes == 0) copies.pop_front();
}

Family async_copy_family() { return {{"cp", copy}}; }

}  // namespace warplab::sim
