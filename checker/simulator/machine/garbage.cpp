#include "simulator/machine/garbage.hpp"

#include "simulator/machine/bounds.hpp"

namespace warplab::sim {
namespace {

using Source = GarbageSource;

constexpr uint64_t kAllBits = ~uint64_t{0};
// As an int it is positive, and stays so for a few shifts to the right.
constexpr uint64_t kUnevenBits = 0x6A09E6601B3D97A1;

const Region* region_read(Block& block, const Origin& origin) {
  if (origin.source == Source::Shared) return block.shared_array_near(origin.address);
  return origin.source == Source::Global ? block.launch().memory().nearest(origin.address)
                                         : nullptr;
}

}  // namespace

void GarbageTracker::reset() {
  if (any_) std::fill(lanes_.begin(), lanes_.end(), 0);
  any_ = false;
}

void GarbageTracker::taint(Reg reg, int lane, uint64_t bits, const Origin& origin) {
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

void GarbageTracker::taint_unset(Reg reg, Site first_use) {
  for_lanes(warp_.active(), [&](int lane) {
    taint(reg, lane, kAllBits, Origin::of(Source::Variable, first_use, warp_.thread(lane)));
  });
}

// What the op gives with other garbage: the opposite in every bit, and then in an uneven choice of
// them, since a clamp or a difference can give the same for opposites. Its inputs are left as they
// were.
GarbageTracker::Trials GarbageTracker::run_with_other_garbage(const Op& op, Mask tainted) {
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
      for_lanes(tainted, [&](int lane) {
        results[k][lane] = warp_.get(op.out[k], has_lane(op.wide_outs, k), lane);
      });
    }
    return results;
  };
  const Trials trials{attempt(kAllBits, 0), attempt(kUnevenBits, 1)};
  set_inputs(0, 0);
  return trials;
}

void GarbageTracker::run(const Op& op) {
  Mask tainted = 0;
  for (int i = 0; i < op.ins; ++i) tainted |= lanes_[op.in[i]];
  tainted &= warp_.active();
  if (tainted == 0) {
    op.run(warp_, op);
    for (int k = 0; k < op.outs; ++k) lanes_[op.out[k]] &= ~warp_.active();
    return;
  }

  const bool by_trial = op.spread >= Spread::Moved;
  const Trials trials = by_trial ? run_with_other_garbage(op, tainted) : Trials{};
  const Mask bad_condition = op.spread == Spread::Select ? lanes_[op.in[2]] : 0;
  PerLane<uint64_t> merged{};
  PerLane<Origin> origins{};
  for_lanes(tainted, [&](int lane) {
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
    for_lanes(tainted, [&](int lane) {
      const uint64_t value = warp_.get(op.out[k], wide, lane);
      uint64_t bits = merged[lane];
      if (by_trial) bits = (trials[0][k][lane] ^ value) | (trials[1][k][lane] ^ value);
      if (op.spread == Spread::Upward) bits |= 0 - bits;
      if (op.spread == Spread::All || (op.spread == Spread::Scaled && bits != 0) ||
          has_lane(bad_condition, lane))
        bits = kAllBits;
      if (!wide) bits = static_cast<uint32_t>(bits);
      if (bits != 0) taint(op.out[k], lane, bits, origins[lane]);
    });
  }
}

void GarbageTracker::exchange(const Exchange& exchange) {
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
        Origin origin =
            Origin::of(Source::Shuffle, warp_.site_of(path), warp_.thread(lane), source);
        origin.computed = true;
        taint(op.out[0], lane, kAllBits, origin);
      } else if (sources != 0) {
        Origin origin = given.origin[first_lane(sources)];
        origin.computed |= source < 0;
        // A ballot has a bit for each lane, and the caller may mask the garbage ones off.
        const uint64_t mixed = op.spread == Spread::Union ? sources : kAllBits;
        taint(op.out[0], lane, source >= 0 ? given.bits[source] : mixed, origin);
      }
    });
  }
}

void GarbageTracker::load(Reg reg, const Payload& payload, int first_byte, int size,
                          bool sign_extends) {
  clear(reg, warp_.active());
  for_lanes(payload.tainted, [&](int lane) {
    uint64_t bits = 0;
    for (int i = 0; i < 8; ++i) {
      const bool held = i < size || sign_extends;
      if (held && has_lane(payload.garbage_bytes[lane], first_byte + std::min(i, size - 1)))
        bits |= uint64_t{0xFF} << (8 * i);
    }
    if (bits != 0) taint(reg, lane, bits, payload.origin[lane]);
  });
}

void GarbageTracker::store(Reg reg, Payload& payload, int first_byte, int size) const {
  for_lanes(lanes_[reg] & warp_.active(), [&](int lane) {
    unsigned bytes = 0;
    for (int i = 0; i < size; ++i)
      bytes |= (bits_of(reg, lane) >> (8 * i) & 0xFFU) != 0 ? lane_bit(first_byte + i) : 0;
    if (bytes == 0) return;
    const bool first = !has_lane(payload.tainted, lane);
    payload.garbage_bytes[lane] = bytes | (first ? 0 : payload.garbage_bytes[lane]);
    if (first || details_[reg]->origin[lane].computed)
      payload.origin[lane] = details_[reg]->origin[lane];
    payload.tainted |= lane_bit(lane);
  });
}

void GarbageTracker::check_use(const Op& op, Reg reg, Mask lanes, Use use) {
  if (!any_) return;
  for_lanes(lanes & lanes_[reg], [&](int lane) { report(op, details_[reg]->origin[lane], use); });
}

bool GarbageTracker::check_escape(const Op& op, const Origin& origin, const Region& target) {
  if (target.stored_garbage == StoredGarbage::IsIgnored) return false;
  // A mere copy may be of a struct's padding, unless the target holds only numbers. Even then, its
  // own bytes may be put back, by a thread that changes part of a word.
  const bool put_back = origin.source == Source::Global && target.holds(origin.address, 1);
  const bool into_numbers = target.stored_garbage != StoredGarbage::MayBePadding && !put_back;
  if (!origin.computed && !(origin.through_shared && origin.whole) && !into_numbers) return false;
  if (target.stored_garbage != StoredGarbage::IsHarmless || origin.source == Source::Shuffle) {
    report(op, origin, Use::Store);
    return true;
  }
  // If the garbage is used later, this is the line to fix. The made-up second site keeps it apart
  // from a real finding at the same line.
  Block& block = warp_.block();
  LaunchFinding& finding = block.launch().note_finding(FindingKind::Uninitialized, origin.site,
                                                       ~Site{0}, block.index(), origin.thread);
  if (finding.count == 1) describe(finding, op, origin, Use::Store);
  finding.provisional = true;
  return false;
}

void GarbageTracker::report(const Op& op, const Origin& origin, Use use) {
  Block& block = warp_.block();
  // A -G build makes a branch of every ?:, so the optimised build alone judges what memory steers.
  const bool from_memory = origin.source == Source::Shared || origin.source == Source::Global;
  if (use == Use::Branch && from_memory && block.program().debug) return;
  const FindingKind kind =
      origin.source == Source::Shuffle ? FindingKind::WarpMask : FindingKind::Uninitialized;
  LaunchFinding& finding =
      block.launch().note_finding(kind, origin.site, 0, block.index(), origin.thread);
  if (finding.count == 1) describe(finding, op, origin, use);
}

void GarbageTracker::describe(LaunchFinding& finding, const Op& op, const Origin& origin,
                              Use use) const {
  Block& block = warp_.block();
  finding.details = finding::Uninitialized{
      origin.source, use, block.program().sites[warp_.site_of(op)],
      origin.source == Source::Shuffle ? static_cast<int>(origin.address) : 0,
      !warp_.pending_copies().empty() || warp_.copy_groups() > 0};
  if (const Region* region = region_read(block, origin))
    finding.memory = offset_in(*region, origin.address, 0);
}

}  // namespace warplab::sim
