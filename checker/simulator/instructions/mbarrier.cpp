// Barriers in shared memory, under cuda::barrier and cuda::pipeline. An arrival is an atomic that
// releases, and a wait is a load that acquires, so the race check needs nothing more.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

struct State {
  int64_t expected : 21;
  int64_t pending : 21;
  int64_t bytes : 21;  // of copies that are still to land
  uint64_t phase : 1;
};

enum class Change : uint8_t { Arrive, Drop, ExpectAndArrive, Expect, Complete, Nothing };

constexpr Consistency kReleases{/*strong=*/true, /*releases=*/true, /*acquires=*/false,
                                Scope::Block};
constexpr Consistency kAcquires{/*strong=*/true, /*releases=*/false, /*acquires=*/true,
                                Scope::Block};

void apply(State& state, Change change, int64_t amount) {
  if (change == Change::Drop) state.expected -= amount;
  if (change == Change::Arrive || change == Change::Drop) state.pending -= amount;
  if (change == Change::ExpectAndArrive) --state.pending;
  if (change == Change::ExpectAndArrive || change == Change::Expect) state.bytes += amount;
  if (change == Change::Complete) state.bytes -= amount;
  if (state.pending != 0 || state.bytes != 0) return;
  state.phase ^= 1U;
  state.pending = state.expected;
}

void initialise(Warp& warp, const Op& op) {
  Payload payload;
  for_lanes(warp.active(), [&](int lane) {
    const auto count = static_cast<int64_t>(warp.input(op, 1, lane));
    const State state{count, count, 0, 0};
    std::memcpy(payload.of(lane, sizeof state), &state, sizeof state);
  });
  write_memory(warp, request_of(warp, op, AccessType::Write), payload);
}

void change_lanes(Warp& warp, const Access& access, Payload& old) {
  const Op& op = *access.request.op;
  for_lanes(access.lanes, [&](int lane) {
    uint8_t* const bytes = access.region.data + access.offset(lane);
    State state{};
    std::memcpy(&state, bytes, sizeof state);
    std::memcpy(old.of(lane, sizeof state), bytes, sizeof state);
    const auto token = bit_cast<uint64_t>(state);
    apply(state, mode_of<Change>(op), static_cast<int64_t>(warp.input(op, 1, lane)));
    std::memcpy(bytes, &state, sizeof state);
    if (op.outs > 0) warp.set(op.out[0], true, lane, token);
  });
}

void change(Warp& warp, const Op& op) {
  Payload old;
  update_memory(warp, request_of(warp, op, AccessType::Atomic), old, change_lanes);
  if (op.outs > 0) warp.garbage().clear(op.out[0], warp.active());
}

void land_and_change(Warp& warp, const Op& op) {
  land_copies(warp, -1);
  change(warp, op);
}

// in[1] is an arrival's token or, if it is narrow, the parity of a phase.
void test_phase(Warp& warp, const Op& op) {
  Payload payload;
  read_memory(warp, request_of(warp, op, AccessType::Read), payload);
  for_lanes(warp.active(), [&](int lane) {
    State state{};
    std::memcpy(&state, payload.of(lane, sizeof state), sizeof state);
    const uint64_t given = warp.input(op, 1, lane);
    const uint64_t phase = has_lane(op.wide_ins, 1) ? bit_cast<State>(given).phase : given % 2;
    warp.set(op.out[0], false, lane, to_word(state.phase != phase));
  });
  warp.garbage().load(op.out[0], payload, 0, 4, false);
}

uint32_t pending_in(uint64_t token) {
  return static_cast<uint32_t>(bit_cast<State>(token).pending);
}

Op& emit_on(Decoder& d, size_t operand, Space space, Handler run, Consistency consistency,
            const std::vector<Reg>& outs, Reg input) {
  return emit_access(d, run, Form::Atomic, space, d.address(d.operand(operand), space),
                     sizeof(State), consistency, outs, {input});
}

void mbarrier(Decoder& d) {
  take_consistency(d);
  const Space space = take_space(d);
  d.take_type();
  if (d.take("inval")) return;
  if (d.take("init")) {
    emit_on(d, 0, space, initialise, {}, {}, d.in(1, kU32));
  } else if (d.take("pending_count")) {
    emit_plain(d, map<pending_in>, kU32, {kU64}, Unit::Logic);
  } else if (d.take_one_of({"test_wait", "try_wait"}) >= 0) {
    emit_on(d, 1, space, test_phase, kAcquires, {d.out(0, kPredicate)},
            d.in(2, d.take("parity") ? kU32 : kU64));
  } else if (const int arrival = d.take_one_of({"arrive", "arrive_drop"}); arrival >= 0) {
    d.take("noComplete");
    const Change how = arrival == 0 && d.take("expect_tx") ? Change::ExpectAndArrive
                                                           : static_cast<Change>(arrival);
    emit_on(d, 1, space, change, kReleases, {d.out(0, kU64)},
            d.operand_count() > 2 ? d.in(2, kU32) : d.constant(1))
        .mode = pack(how);
  } else if (const int bytes = d.take_one_of({"expect_tx", "complete_tx"}); bytes >= 0) {
    emit_on(d, 0, space, change, kReleases, {}, d.in(1, kU32)).mode =
        pack(bytes == 0 ? Change::Expect : Change::Complete);
  } else {
    throw UnsupportedCode{};
  }
}

// The inputs are the target, the source and the size. The mode is the source's offset.
void copy_in_bulk(Warp& warp, const Op& op) {
  Request target = request_of(warp, op, AccessType::Write);
  Request source = make_request(warp, op, AccessType::Read, Space::Global, op.size, 1,
                                static_cast<int64_t>(op.mode));
  for_lanes(warp.active(), [&](int lane) {
    target.lanes = source.lanes = lane_bit(lane);
    for (uint64_t done = 0; done < warp.input(op, 2, lane); done += op.size) {
      Payload payload;
      read_memory(warp, source, payload);
      write_memory(warp, target, payload);
      source.address[lane] += op.size;
      target.address[lane] += op.size;
    }
  });
}

}  // namespace

void decode_bulk_copy(Decoder& d) {
  ignore_cache_hints(d);
  if (!d.take("mbarrier::complete_tx::bytes") || take_space(d) != Space::Shared ||
      take_space(d) != Space::Global)
    throw UnsupportedCode{};
  const Decoder::Address source = d.address(d.operand(1), Space::Global);
  if (source.base == kNoReg) throw UnsupportedCode{};
  const Reg size = d.in(2, kU32);
  emit_access(d, copy_in_bulk, Form::Other, Space::Shared, d.address(d.operand(0), Space::Shared),
              kWidestAccess, {}, {}, {source.base, size})
      .mode = source.offset;
  emit_on(d, 3, Space::Shared, change, kReleases, {}, size).mode = pack(Change::Complete);
}

void decode_arrival_of_copies(Decoder& d) {
  if (!d.take("arrive")) throw UnsupportedCode{};
  d.take_type();
  const Change how = d.take("noinc") ? Change::Arrive : Change::Nothing;
  emit_on(d, 0, take_space(d), land_and_change, kReleases, {}, d.constant(1)).mode = pack(how);
}

Family mbarrier_family() { return {{"mbarrier", mbarrier}}; }

}  // namespace warplab::sim
