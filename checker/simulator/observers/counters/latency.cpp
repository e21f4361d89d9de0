// How long a block would take if it had the GPU to itself: its longest chain of dependent
// instructions, as round trips to memory and as cycles of other work.
//
// The assembler moves loads up within a stretch of code, and turns short branches into predicates.
// So each stretch takes as long as its critical path, and stretches follow one another.
#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

constexpr double kNominalTrip = 600;  // cycles; only to tell which of two chains is the longer
constexpr uint32_t kLongestPredicated = 14;  // ops

struct Time {
  double trips = 0;
  double cycles = 0;

  bool operator<(const Time& other) const {
    return trips * kNominalTrip + cycles < other.trips * kNominalTrip + other.cycles;
  }
};

double cycles_of(const Op& op) {
  constexpr std::array<double, kUnits> kCycles{0, 5, 5, 4, 8, 20, 30, 100, 12, 16};
  if (op.unit == Unit::Memory && op.form == Form::Store) return 4;
  if (op.flow == Flow::Barrier) return 30;
  if (op.form == Form::Parameter) return 0;
  return op.space == Space::Constant && op.weight == 0
             ? 0
             : kCycles.at(static_cast<size_t>(op.unit)) * op.weight;
}

std::vector<bool> stretch_starts(const std::vector<Op>& ops) {
  std::vector<bool> starts(ops.size() + 1);
  for (uint32_t i = 0; i < ops.size(); ++i) {
    const Op& op = ops[i];
    const bool jumps = op.flow == Flow::Branch;
    if (op.flow == Flow::Next || op.flow == Flow::Collective ||
        (jumps && op.target - i <= kLongestPredicated))
      continue;
    starts[i + 1] = true;
    if (jumps) starts[op.target] = true;
  }
  return starts;
}

class Chain {
 public:
  explicit Chain(const Program& program) : ready_(program.slot_count) {}

  // A load that is still on its way may be used by a later stretch.
  void start_stretch() {
    stores_ = {};
    start_ = end_;
  }

  // Waits for every load, as before a loop: its first turn alone would wait for them.
  Time drain() { return advance_to(last_load_); }

  // What the op adds to the stretch. `waits` is the share of its requests that leave the chip.
  Time add(const Op& op, double waits) {
    Time time = start_;
    if (op.guard != kNoReg) time = std::max(time, ready_[op.guard]);
    for (int i = 0; i < op.ins; ++i) time = std::max(time, ready_[op.in[i]]);
    // A load cannot pass a store that might be to the same place.
    Time& store = stores_[op.space == Space::Shared ? 1 : 0];
    if (op.form == Form::Load && !op.read_only && !op.in_frame) time = std::max(time, store);
    if (op.form == Form::Store && !op.in_frame) store = std::max(store, time);
    if (op.flow != Flow::Next && op.flow != Flow::Branch && op.flow != Flow::Collective)
      time = std::max(time, end_);
    const Time done{time.trips + waits, time.cycles + cycles_of(op)};
    for (int k = 0; k < op.outs; ++k) ready_[op.out[k]] = done;
    if (op.unit == Unit::None) return {};
    if (waits > 0 && op.result_used) last_load_ = std::max(last_load_, done);
    return advance_to(waits > 0 ? time : done);
  }

 private:
  Time advance_to(Time time) {
    const Time before = std::exchange(end_, std::max(end_, time));
    return {end_.trips - before.trips, end_.cycles - before.cycles};
  }

  std::vector<Time> ready_;
  std::array<Time, 2> stores_;
  Time last_load_;
  Time start_;
  Time end_;
};

// `runs` says how often the warp runs each op, and `counters_of` where a line's share goes.
void follow_chain(const Program& program, const std::vector<OpCount>& op_counts,
                  const std::vector<double>& waits, const std::function<double(size_t)>& runs,
                  const std::function<Counters&(Site)>& counters_of) {
  const std::vector<bool> starts = stretch_starts(program.ops);
  Chain chain(program);
  Site site = program.kernel_site;
  double times = 0;
  const auto charge = [&](Time added) {
    counters_of(site).round_trips += times * added.trips;
    counters_of(site).chain_cycles += times * added.cycles;
  };
  for (size_t i = 0; i < program.ops.size(); ++i) {
    const Op& op = program.ops[i];
    if (starts[i]) chain.start_stretch();
    if (op_counts[i].warps == 0) continue;
    const double own_times = runs(i) / op.unrolled;
    if (own_times > 2 * times) charge(chain.drain());
    times = own_times;
    if (op.site != 0) site = op.site;
    charge(chain.add(
        op, std::min(1.0, op.unrolled * waits[i] / static_cast<double>(op_counts[i].warps))));
  }
}

}  // namespace

void count_latency(const Launch& launch, const std::vector<OpCount>& op_counts,
                   CounterTable& table) {
  const auto warps = static_cast<double>(round_up(launch.shape().block.count(), kLanes)) / kLanes;
  // A block lasts as long as its busiest warp, which is usually the first.
  const auto runs = [&](size_t i) {
    return std::max(static_cast<double>(op_counts[i].warps) / warps,
                    static_cast<double>(op_counts[i].by_first_warp));
  };
  follow_chain(launch.program(), op_counts, table.waits, runs,
               [&](Site site) -> Counters& { return table.lines[site].counters; });
}

Counters longest_warp_chain(const Program& program, const std::vector<OpCount>& op_counts,
                            const CounterTable& table) {
  std::vector<double> runs(program.ops.size(), 1);
  for (const auto& [last, turns] : table.spread.longest_warp) {
    for (size_t i = program.ops[last].target; i <= last; ++i)
      runs[i] = std::max(runs[i], static_cast<double>(turns) + 1);
  }
  Counters sum;
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i] = std::min(runs[i], static_cast<double>(op_counts[i].warps));
    if (program.ops[i].unit != Unit::None) sum.instructions += runs[i] * program.ops[i].weight;
  }
  follow_chain(
      program, op_counts, table.waits, [&](size_t i) { return runs[i]; },
      [&](Site /*site*/) -> Counters& { return sum; });
  return sum;
}

}  // namespace warplab::sim
