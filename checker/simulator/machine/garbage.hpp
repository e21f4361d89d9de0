// Follows values that were never written, bit by bit, through one warp's registers.
//
// Loading garbage is harmless: students copy padding and unused halo cells. It is reported, at the
// load, once it steers a branch or an address, reaches global memory from shared memory or through
// arithmetic, or reaches an allocation that holds only numbers. Until a warp meets any garbage,
// this costs one test per instruction.
#pragma once

#include <memory>
#include <vector>

#include "simulator/machine/payload.hpp"

namespace warplab::sim {

struct Exchange;
struct LaunchFinding;
struct Region;

class GarbageTracker {
 public:
  using Use = GarbageUse;

  explicit GarbageTracker(Warp& warp) : warp_(warp) {}

  bool any() const { return any_; }
  void reset();

  // Runs an op, and passes its inputs' garbage on to its outputs.
  void run(const Op& op);
  // Called between a collective's handler and the writing of its results.
  void exchange(const Exchange& exchange);

  // `first_byte` and `size` say which of the payload's bytes the register has.
  void load(Reg reg, const Payload& payload, int first_byte, int size, bool sign_extends);
  void store(Reg reg, Payload& payload, int first_byte, int size) const;
  void taint(Reg reg, int lane, uint64_t bits, const Origin& origin);
  void taint_unset(Reg reg, Site first_use);
  void clear(Reg reg, Mask lanes) {
    if (any_) lanes_[reg] &= ~lanes;
  }
  const Origin* origin_of(Reg reg, int lane) const {
    return any_ && has_lane(lanes_[reg], lane) ? &details_[reg]->origin[lane] : nullptr;
  }

  // Only if any().
  uint64_t bits_of(Reg reg, int lane) const {
    return has_lane(lanes_[reg], lane) ? details_[reg]->bits[lane] : 0;
  }
  void check_use(const Op& op, Reg reg, Mask lanes, Use use);
  // For garbage that reaches global memory. True if that is reported.
  bool check_escape(const Op& op, const Origin& origin, const Region& target);
  void report(const Op& op, const Origin& origin, Use use);

 private:
  void describe(LaunchFinding& finding, const Op& op, const Origin& origin, Use use) const;
  struct Details {
    PerLane<uint64_t> bits;
    PerLane<Origin> origin;
  };
  using Results = std::array<PerLane<uint64_t>, std::tuple_size_v<decltype(Op::out)>>;
  using Trials = std::array<Results, 2>;

  Trials run_with_other_garbage(const Op& op, Mask tainted);

  Warp& warp_;
  bool any_ = false;
  std::vector<Mask> lanes_;  // for each slot
  std::vector<std::unique_ptr<Details>> details_;
};

}  // namespace warplab::sim
