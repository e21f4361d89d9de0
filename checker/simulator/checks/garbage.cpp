#include "simulator/checks/garbage.hpp"

#include <fmt/format.h>

#include "simulator/checks/bounds.hpp"

namespace warplab::sim {
namespace {

using Source = Origin::Source;

constexpr uint64_t kAllBits = ~uint64_t{0};
// As an int it is positive, and stays so for a few shifts to the right.
constexpr uint64_t kUnevenBits = 0x6A09E6601B3D97A1;

std::string what_was_read(Block& block, const Origin& origin, Finding& finding) {
  if (origin.source == Source::Variable) return "uses a variable that has not been given a value";
  if (origin.source == Source::Local)
    return "reads a local variable or array element that has not been given a value";
  if (origin.source == Source::Shuffle) {
    return fmt::format("shuffles a value from lane {}, which takes no part in the call",
                       origin.address);
  }
  const Region* region = origin.source == Source::Shared
                             ? block.shared_array_near(origin.address)
                             : block.launch().memory().nearest(origin.address);
  if (region == nullptr) return "reads memory that nothing has written";
  const auto offset = static_cast<int64_t>(origin.address - region->base);
  return fmt::format("reads {}, which nothing has written",
                     describe_place(block.launch(), *region, offset, 0, finding));
}

const char* cure_for(Source source) {
  switch (source) {
    case Source::Global:
      return "cudaMalloc does not clear memory: copy to it, or cudaMemset it, first";
    case Source::Shared:
      return "Shared memory starts as garbage: fill every cell that is read, halo and corners too, "
             "and wait for any asynchronous copy";
    case Source::Shuffle:
      return "Keep every lane alive and in the mask, with a neutral value where it has no data";
    default:
      return "Give it a value where it is declared";
  }
}

}  // namespace

void Garbage::reset() {
  if (any_) std::fill(lanes_.begin(), lanes_.end(), 0);
  any_ = false;
}

void Garbage::spoil(Reg reg, int lane, uint64_t bits, const Origin& origin) {
  if (lanes_.empty()) {
    lanes_.resize(warp_.block().program().slot_count + 1);
    details_.resize(lanes_.size());
  }
  any_ = true;
  if (!details_[reg]) details_[reg] = std::make_unique<Details>();
  lanes_[reg] |= lane_bit(lane);
  details_[reg]->bits[lane] = bits;
  details_[reg]->origin[lane] = origin;
}

void Garbage::spoil_unset(Reg reg, Site first_use) {
  for_lanes(warp_.active(), [&](int lane) {
    spoil(reg, lane, kAllBits,
          {0, first_use, static_cast<uint16_t>(warp_.thread(lane)), Source::Variable, true, false,
           false});
  });
}

// What the op gives with other garbage: the opposite in every bit, and then in an uneven choice of
// them, since a clamp or a difference can give the same for opposites. Its inputs are left as they
// were.
Garbage::Trials Garbage::run_with_other_garbage(const Op& op, Mask spoiled) {
  std::array<PerLane<uint64_t>, std::tuple_size_v<decltype(Op::in)>> inputs{};
  const auto set_inputs = [&](uint64_t flipped, int step) {
    for (int i = 0; i < op.ins; ++i) {
      for_lanes(warp_.active(), [&](int lane) {
        warp_.set(op.in[i], has_lane(op.wide_ins, i), lane,
                  inputs[i][lane] ^ (bits_of(op.in[i], lane) & flipped >> (step * i)));
      });
    }
  };
  for (int i = 0; i < op.ins; ++i) {
    for_lanes(warp_.active(), [&](int lane) { inputs[i][lane] = warp_.input(op, i, lane); });
  }
  const auto attempt = [&](uint64_t flipped, int step) {
    set_inputs(flipped, step);
    op.run(warp_, op);
    Results results{};
    for (int k = 0; k < op.outs; ++k) {
      for_lanes(spoiled, [&](int lane) {
        results[k][lane] = warp_.get(op.out[k], has_lane(op.wide_outs, k), lane);
      });
    }
    return results;
  };
  const Trials trials{attempt(kAllBits, 0), attempt(kUnevenBits, 1)};
  set_inputs(0, 0);
  return trials;
}

void Garbage::run(const Op& op) {
  Mask spoiled = 0;
  for (int i = 0; i < op.ins; ++i) spoiled |= lanes_[op.in[i]];
  spoiled &= warp_.active();
  if (spoiled == 0) {
    op.run(warp_, op);
    for (int k = 0; k < op.outs; ++k) lanes_[op.out[k]] &= ~warp_.active();
    return;
  }

  const bool by_trial = op.spread >= Spread::Moved;
  const Trials trials = by_trial ? run_with_other_garbage(op, spoiled) : Trials{};
  const Mask bad_condition = op.spread == Spread::Select ? lanes_[op.in[2]] : 0;
  PerLane<uint64_t> merged{};
  PerLane<Origin> origins{};
  for_lanes(spoiled, [&](int lane) {
    for (int i = op.ins; i-- > 0;) {
      merged[lane] |= bits_of(op.in[i], lane);
      const bool passed_over =
          op.spread == Spread::Select && i == (warp_.input(op, 2, lane) != 0 ? 1 : 0);
      if (const Origin* origin = origin_of(op.in[i], lane); origin != nullptr && !passed_over)
        origins[lane] = *origin;
    }
    origins[lane].computed |= (op.spread != Spread::Moved && op.spread != Spread::Select) ||
                              has_lane(bad_condition, lane);
  });
  op.run(warp_, op);

  for (int k = 0; k < op.outs; ++k) {
    const bool wide = has_lane(op.wide_outs, k);
    lanes_[op.out[k]] &= ~warp_.active();
    for_lanes(spoiled, [&](int lane) {
      const uint64_t value = warp_.get(op.out[k], wide, lane);
      uint64_t bits = merged[lane];
      if (by_trial) bits = (trials[0][k][lane] ^ value) | (trials[1][k][lane] ^ value);
      if (op.spread == Spread::Upward) bits |= 0 - bits;
      if (op.spread == Spread::All || (op.spread == Spread::Scaled && bits != 0) ||
          has_lane(bad_condition, lane))
        bits = kAllBits;
      if (!wide) bits = static_cast<uint32_t>(bits);
      if (bits != 0) spoil(op.out[k], lane, bits, origins[lane]);
    });
  }
}

void Garbage::exchange(const Exchange& exchange) {
  Mask absent_source = 0;
  for_lanes(exchange.lanes, [&](int lane) {
    const int source = exchange.source[lane];
    if (source >= 0 && !has_lane(exchange.lanes & exchange.members[lane], source))
      absent_source |= lane_bit(lane);
  });
  if (!any_ && absent_source == 0) return;

  const std::vector<Op>& ops = warp_.block().program().ops;
  Details given{};
  Mask giving = 0;
  for (const Warp::Path& path : warp_.paths()) {
    for_lanes(ops[path.pc].ins > 1 ? path.lanes & exchange.lanes : 0, [&](int lane) {
      const Origin* origin = origin_of(ops[path.pc].in[1], lane);
      if (origin == nullptr) return;
      giving |= lane_bit(lane);
      given.bits[lane] = bits_of(ops[path.pc].in[1], lane);
      given.origin[lane] = *origin;
    });
  }
  for (const Warp::Path& path : warp_.paths()) {
    const Op& op = ops[path.pc];
    const Mask lanes = path.lanes & exchange.lanes;
    for (int k = 0; k < op.outs; ++k) clear(op.out[k], lanes);
    for_lanes(op.outs > 0 ? lanes : 0, [&](int lane) {
      const int source = exchange.source[lane];
      const Mask sources = giving & (source >= 0 ? lane_bit(source) : exchange.members[lane]);
      if (has_lane(absent_source, lane)) {
        spoil(op.out[0], lane, kAllBits,
              {static_cast<uint64_t>(source), warp_.site_of(path),
               static_cast<uint16_t>(warp_.thread(lane)), Source::Shuffle, true, true, false});
      } else if (sources != 0) {
        Origin origin = given.origin[first_lane(sources)];
        origin.computed |= source < 0;
        // A ballot has a bit for each lane, and the caller may mask the garbage ones off.
        const uint64_t mixed = op.spread == Spread::Union ? sources : kAllBits;
        spoil(op.out[0], lane, source >= 0 ? given.bits[source] : mixed, origin);
      }
    });
  }
}

void Garbage::load(Reg reg, const Payload& payload, int first_byte, int size, bool sign_extends) {
  clear(reg, warp_.active());
  for_lanes(payload.spoiled, [&](int lane) {
    uint64_t bits = 0;
    for (int i = 0; i < 8; ++i) {
      const bool held = i < size || sign_extends;
      if (held && has_lane(payload.garbage_bytes[lane], first_byte + std::min(i, size - 1)))
        bits |= uint64_t{0xFF} << (8 * i);
    }
    if (bits != 0) spoil(reg, lane, bits, payload.origin[lane]);
  });
}

void Garbage::store(Reg reg, Payload& payload, int first_byte, int size) const {
  for_lanes(lanes_[reg] & warp_.active(), [&](int lane) {
    unsigned bytes = 0;
    for (int i = 0; i < size; ++i)
      bytes |= (bits_of(reg, lane) >> (8 * i) & 0xFFU) != 0 ? lane_bit(first_byte + i) : 0;
    if (bytes == 0) return;
    const bool first = !has_lane(payload.spoiled, lane);
    payload.garbage_bytes[lane] = bytes | (first ? 0 : payload.garbage_bytes[lane]);
    if (first || details_[reg]->origin[lane].computed)
      payload.origin[lane] = details_[reg]->origin[lane];
    payload.spoiled |= lane_bit(lane);
  });
}

void Garbage::check_use(const Op& op, Reg reg, Mask lanes, Use use) {
  if (!any_) return;
  for_lanes(lanes & lanes_[reg], [&](int lane) { report(op, details_[reg]->origin[lane], use); });
}

bool Garbage::check_escape(const Op& op, const Origin& origin, const Region& target) {
  // A mere copy may be of a struct's padding, but a lab's output and scratch hold plain numbers.
  // Their own bytes may be put back, by a thread that changes part of a word.
  const bool put_back = origin.source == Source::Global && target.holds(origin.address, 1);
  const bool into_lab = target.is_lab_buffer() && !put_back;
  if (!origin.computed && !(origin.through_shared && origin.whole) && !into_lab) return false;
  report(op, origin, Use::Store);
  return true;
}

void Garbage::report(const Op& op, const Origin& origin, Use use) {
  Block& block = warp_.block();
  // A -G build makes a branch of every ?:, so the optimised build alone judges what memory steers.
  const bool from_memory = origin.source == Source::Shared || origin.source == Source::Global;
  if (use == Use::Branch && from_memory && block.program().debug) return;
  const Kind kind = origin.source == Source::Shuffle ? Kind::WarpMask : Kind::Uninitialized;
  Finding* finding =
      block.launch().note_finding(kind, origin.site, 0, block.index(), origin.thread);
  if (finding == nullptr) return;
  constexpr std::array kUses{"decides a branch", "is used in an address", "reaches global memory",
                             "is printed", "goes into an atomic"};
  finding->message =
      fmt::format("{}, and the value {} at {}. {}", what_was_read(block, origin, *finding),
                  kUses.at(static_cast<size_t>(use)),
                  block.launch().describe(warp_.site_of(op), origin.site), cure_for(origin.source));
}

}  // namespace warplab::sim
