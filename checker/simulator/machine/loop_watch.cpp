#include "simulator/machine/loop_watch.hpp"

#include <cmath>

#include "simulator/machine/warp.hpp"

namespace warplab::sim {
namespace {

double gap_between(uint64_t a, uint64_t b, const Op& op) {
  const bool wide = has_lane(op.wide_ins, 0);
  if (op.form == Form::CompareIntegers) {
    // Whatever the signs, this is the shorter way round.
    return std::abs(wide ? static_cast<double>(static_cast<int64_t>(a - b))
                         : static_cast<double>(static_cast<int32_t>(a - b)));
  }
  const auto value = [&](uint64_t bits) {
    return wide ? bit_cast<double>(bits) : double{bit_cast<float>(static_cast<uint32_t>(bits))};
  };
  return std::abs(value(a) - value(b));
}

}  // namespace

void LoopWatch::reset() {
  on_ = false;
  if (!gaps_.empty()) gaps_.clear();
}

void LoopWatch::note(Warp& warp, const Op& op) {
  if (op.form != Form::CompareIntegers && op.form != Form::CompareFloats) return;
  const int lane = first_lane(warp.active());
  const double now = gap_between(warp.input(op, 0, lane), warp.input(op, 1, lane), op);
  Gap& gap = gaps_.try_emplace(&op, Gap{now, now}).first->second;
  gap.has_grown |= now > gap.last;
  gap.last = now;
}

bool LoopWatch::finds_an_end_within(double periods) {
  const bool found = std::any_of(gaps_.begin(), gaps_.end(), [&](const auto& entry) {
    const Gap& gap = entry.second;
    return !gap.has_grown && gap.last < gap.first && gap.last <= periods * (gap.first - gap.last);
  });
  reset();
  return found;
}

}  // namespace warplab::sim
