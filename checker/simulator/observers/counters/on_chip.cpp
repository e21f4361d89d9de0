// Shared, constant and local memory, and branches that split a warp.
#include "model/gpu/banks.hpp"
#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

using SampleKind = WarpSample::Kind;

// How many different values the lanes have, once divided by `unit`, and the most lanes with one.
std::pair<int, int> spread_of(const PerLane<uint64_t>& addresses, Mask lanes, uint64_t unit) {
  if (all_equal(addresses, lanes)) return {1, lane_count(lanes)};
  int different = 0;
  int most = 0;
  for (; lanes != 0; ++different) {
    const uint64_t value = addresses[first_lane(lanes)] / unit;
    const int before = lane_count(lanes);
    for_lanes(lanes, [&](int lane) {
      lanes &= addresses[lane] / unit == value ? ~lane_bit(lane) : kAllLanes;
    });
    most = std::max(most, before - lane_count(lanes));
  }
  return {different, most};
}

class OnChipCounter : public Observer {
 public:
  explicit OnChipCounter(CounterTable& table) : table_(table) {}

  bool watches(Space space) const override { return space == Space::Shared; }

  void on_request(Warp& warp, const Request& request) override {
    const Op& op = *request.op;
    if (op.unit != Unit::Memory) return;
    Counters& counters = table_.line(warp, op).counters;
    const int different = spread_of(request.address, request.lanes, 4).first;
    if (request.space == Space::Local) {
      // Stacks are interleaved word by word, so one variable of a whole warp is four sectors.
      ++counters.local_requests;
      const int sectors =
          std::min(4 * different, lane_count(request.lanes)) * ((request.size + 3) / 4);
      counters.local_sectors += sectors;
      return;
    }
    ++counters.constant_requests;
    counters.constant_replays += different - 1;
    if (different == 1) return;
    Region* region =
        warp.block().global_region(request.address[first_lane(request.lanes)], request.size);
    if (region == nullptr) return;
    if (WarpSample* sample =
            table_.offer(warp, op, SampleKind::Constant, different, request.lanes, region)) {
      sample->size = request.size;
      for_lanes(request.lanes, [&](int lane) {
        sample->offsets[lane] = static_cast<int64_t>(request.address[lane] - region->base);
      });
    }
  }

  void on_access(Warp& warp, const Access& access) override {
    const Op& op = *access.request.op;
    if (op.unit != Unit::Memory || op.merged) return;
    const int64_t first_offset =
        static_cast<int64_t>(access.first_offset()) + access.region.shared_offset - op.merged_back;
    const int size = std::max<int>(op.merged_size, access.request.size);
    // Moving a pattern by whole words, or whole vectors, only renames the banks.
    const uint64_t variant = size << 8U | (first_offset & (std::max(size, kBankBytes) - 1)) << 1U |
                             (op.form == Form::Load ? 1 : 0);
    const BankCost cost = bank_costs_.find(access.pattern, variant, [&](BankCost& result) {
      PerLane<int64_t> offsets;
      for (int lane = 0; lane < kLanes; ++lane)
        offsets[lane] = first_offset + access.pattern.distance[lane];
      result = bank_cost({offsets, access.lanes, size, op.form == Form::Load});
    });
    Counters& counters = table_.line(warp, op).counters;
    if (op.form == Form::Load) {
      ++counters.shared_load_requests;
      counters.shared_load_lane_bytes += lane_count(access.lanes) * size;
      counters.shared_load_wavefronts += cost.wavefronts;
      counters.shared_load_fewest_wavefronts += cost.fewest;
    } else if (op.form == Form::Store) {
      ++counters.shared_store_requests;
      counters.shared_store_lane_bytes += lane_count(access.lanes) * size;
      counters.shared_store_wavefronts += cost.wavefronts;
      counters.shared_store_fewest_wavefronts += cost.fewest;
    } else {
      const int turns = op.form == Form::Atomic && !op.combines
                            ? spread_of(access.request.address, access.lanes, 4).second
                            : 1;
      // Floats are added by a loop around atomicCAS, which one lane per address gets through at a
      // time.
      constexpr int kPassesPerTurn = 14;
      const bool loops = op.adds_floats;
      ++counters.shared_other_requests;
      counters.shared_other_wavefronts +=
          loops ? kPassesPerTurn * turns + 3 * cost.wavefronts : cost.wavefronts * turns;
      return;
    }
    const SampleKind kind =
        op.form == Form::Load ? SampleKind::SharedLoad : SampleKind::SharedStore;
    if (WarpSample* sample =
            table_.offer(warp, op, kind, cost.wavefronts, access.lanes, &access.region)) {
      sample->size = size;
      for_lanes(access.lanes, [&](int lane) {
        sample->offsets[lane] = first_offset + access.pattern.distance[lane];
      });
    }
  }

  void on_divergence(Warp& warp, const Op& branch, Mask taken, Mask not_taken) override {
    ++table_.line(warp, branch).counters.divergent_branches;
    const int fewer = std::min(lane_count(taken), lane_count(not_taken));
    if (WarpSample* sample =
            table_.offer(warp, branch, SampleKind::Branch, fewer, taken | not_taken, nullptr))
      sample->taken = taken;
  }

 private:
  CounterTable& table_;
  PatternResults<BankCost> bank_costs_;
};

}  // namespace

std::unique_ptr<Observer> make_on_chip_counter(CounterTable& table) {
  return std::make_unique<OnChipCounter>(table);
}

}  // namespace warplab::sim
