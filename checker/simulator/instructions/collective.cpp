// Instructions that the lanes of a warp carry out together. machine/warp_collectives.cpp gathers
// the lanes, and these work on the Exchange.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

// Calls `work` with each set of lanes that gave the same mask.
template <class Work>
void for_groups(const Exchange& exchange, Work work) {
  for (Mask left = exchange.lanes; left != 0;) {
    const Mask group = left & (exchange.members[first_lane(left)] | lane_bit(first_lane(left)));
    work(group);
    left &= ~group;
  }
}

// The mask is the instruction's last operand.
Op& emit_collective(Decoder& d, Handler run, const std::vector<Reg>& outs, std::vector<Reg> ins) {
  if (!d.take("sync")) throw UnsupportedCode{};
  ins.insert(ins.begin(), d.in(d.operand_count() - 1, kU32));
  Op& op = d.emit(run, outs, ins, Unit::Logic);
  op.flow = Flow::Collective;
  return op;
}

std::vector<Reg> value_and_predicate(Decoder& d) {
  std::vector<Reg> outs;
  for (const ptx::Operand& element : d.elements(0)) outs.push_back(d.out(element, kU32));
  if (outs.size() > 2) throw UnsupportedCode{};
  return outs;
}

int take_required(Decoder& d, std::initializer_list<std::string_view> modifiers) {
  const int index = d.take_one_of(modifiers);
  if (index < 0) throw UnsupportedCode{};
  return index;
}

void run_shuffle(Warp& warp, const Op& op) {
  Exchange& exchange = warp.exchange();
  for_lanes(exchange.lanes, [&](int lane) {
    const auto step = static_cast<int>(exchange.in[1][lane] % kLanes);
    const auto segment = static_cast<int>((exchange.in[2][lane] >> 8U) % kLanes);
    const int limit =
        (lane & segment) | (static_cast<int>(exchange.in[2][lane] % kLanes) & ~segment);
    const int wanted = std::array{lane - step, lane + step, lane ^ step,
                                  (lane & segment) | (step & ~segment)}[op.mode];
    const bool in_range = op.mode == 0 ? wanted >= limit : wanted <= limit;
    const int source = exchange.source[lane] = in_range ? wanted : lane;
    exchange.out[0][lane] = has_lane(exchange.lanes, source) ? exchange.in[0][source] : 0;
    exchange.out[1][lane] = to_word(in_range);
  });
}

void shuffle(Decoder& d) {
  d.take_type();
  Op& op = emit_collective(d, run_shuffle, value_and_predicate(d),
                           {d.in(1, kU32), d.in(2, kU32), d.in(3, kU32)});
  op.mode = take_required(d, {"up", "down", "bfly", "idx"});
  op.unit = Unit::Memory;  // it goes through the same pipe as shared memory
  op.form = Form::Shuffle;
}

void run_vote(Warp& warp, const Op& op) {
  Exchange& exchange = warp.exchange();
  for_groups(exchange, [&](Mask group) {
    Mask ayes = 0;
    for_lanes(group, [&](int lane) { ayes |= exchange.in[0][lane] != 0 ? lane_bit(lane) : 0; });
    const std::array results{ayes, to_word(ayes == group), to_word(ayes != 0),
                             to_word(ayes == 0 || ayes == group)};
    for_lanes(group, [&](int lane) { exchange.out[0][lane] = results[op.mode]; });
  });
}

void vote(Decoder& d) {
  Op& op = emit_collective(d, run_vote, {d.out(0, d.take_type())}, {d.in(1, kPredicate)});
  op.mode = take_required(d, {"ballot", "all", "any", "uni"});
  if (op.mode == 0) op.spread = Spread::Union;
}

void run_match(Warp& warp, const Op& op) {
  Exchange& exchange = warp.exchange();
  for_groups(exchange, [&](Mask group) {
    for_lanes(group, [&](int lane) {
      Mask same = 0;
      for_lanes(group, [&](int other) {
        same |= exchange.in[0][other] == exchange.in[0][lane] ? lane_bit(other) : 0;
      });
      exchange.out[0][lane] = op.mode == 0 || same == group ? same : 0;
      exchange.out[1][lane] = to_word(same == group);
    });
  });
}

void match(Decoder& d) {
  emit_collective(d, run_match, value_and_predicate(d), {d.in(1, d.take_type())}).mode =
      take_required(d, {"any", "all"});
}

struct Reduction {
  Type type;
  uint8_t operation;
};

void run_reduction(Warp& warp, const Op& op) {
  const auto mode = mode_of<Reduction>(op);
  Exchange& exchange = warp.exchange();
  for_groups(exchange, [&](Mask group) {
    Exact a = exact(exchange.in[0][first_lane(group)], mode.type);
    for_lanes(group & (group - 1), [&](int lane) {
      const Exact b = exact(exchange.in[0][lane], mode.type);
      a = std::array{a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[mode.operation];
    });
    for_lanes(group, [&](int lane) { exchange.out[0][lane] = a; });
  });
}

void reduce(Decoder& d) {
  const Reduction mode{d.take_type(), static_cast<uint8_t>(take_required(
                                          d, {"add", "min", "max", "and", "or", "xor"}))};
  if (mode.type.is_float()) throw UnsupportedCode{};
  emit_collective(d, run_reduction, {d.out(0, kU32)}, {d.in(1, kU32)}).mode = pack(mode);
}

void run_election(Warp& warp, const Op& /*op*/) {
  Exchange& exchange = warp.exchange();
  for_groups(exchange, [&](Mask group) {
    for_lanes(group, [&](int lane) {
      exchange.out[0][lane] = first_lane(group);
      exchange.out[1][lane] = to_word(lane == first_lane(group));
    });
  });
}

void elect(Decoder& d) { emit_collective(d, run_election, value_and_predicate(d), {}); }

void run_warp_barrier(Warp& warp, const Op& /*op*/) {
  for_groups(warp.exchange(), [&](Mask group) {
    warp.block().ordering().warp_barrier(warp.index(),
                                         (warp.alive() & ~group) == 0 ? kAllLanes : group);
  });
}

void read_active_mask(Warp& warp, const Op& op) { warp.broadcast(op.out[0], warp.active()); }

void active_mask(Decoder& d) {
  d.emit(read_active_mask, {d.out(0, d.take_type())}, {}, Unit::Logic);
}

}  // namespace

void decode_warp_barrier(Decoder& d) {
  emit_collective(d, run_warp_barrier, {}, {}).unit = Unit::Control;
}

Family collective_family() {
  return {{"shfl", shuffle}, {"vote", vote},   {"match", match},
          {"redux", reduce}, {"elect", elect}, {"activemask", active_mask}};
}

}  // namespace warplab::sim
