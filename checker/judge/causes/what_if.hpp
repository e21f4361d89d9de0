// What a launch would cost if one fault were fixed. A rule is a function that looks for its fault
// in the counters. If it finds the fault, it blames the lines that have it, and changes the
// counters to what they would be without it. The estimate of the changed launch then gives the
// gain.
#pragma once

#include <initializer_list>

#include "judge/causes/cause.hpp"

namespace warplab {

class WhatIf {
 public:
  struct BlamedLine {
    const LineProfile* line;
    double weight;  // the heaviest line is the one that the cause names
    CauseDetails details;
    const WarpSample* sample;  // a request that shows the fault, or null
  };

  WhatIf(const LaunchProfile& subject, const DeviceProfile& gpu, double excess)
      : launch(subject),
        total(subject.total()),
        before(estimate(subject, gpu)),
        device(gpu),
        traffic_over_floor(excess) {}

  void blame(const LineProfile& line, double weight, CauseDetails details,
             const WarpSample* sample = nullptr) {
    blamed.push_back({&line, weight, std::move(details), sample});
  }

  double warps() const { return launch.blocks() * launch.warps_per_block(); }
  // Of DRAM. It tells how much of the job each thread does.
  double bytes_per_thread() const {
    return (launch.dram_read_bytes + launch.dram_write_bytes) / launch.blocks() /
           launch.threads_per_block();
  }
  double limit_us(Limit limit) const { return before.limit_us[static_cast<size_t>(limit)]; }
  // Whether that limit binds, or nearly.
  bool is_near_limit(Limit limit) const {
    return limit_us(limit) >= 0.7 * limit_us(before.binding());
  }

  LineProfile& line_with_most(double Counters::* counter);
  // Multiplies those counters on every line.
  void scale_all(double factor, std::initializer_list<double Counters::*> counters);
  // Takes away that share of the instructions that only find addresses, test and branch.
  void trim_overhead(double share);
  // The same work in that many times as many blocks.
  void scale_grid(double factor);

  LaunchProfile launch;  // for the rule to change
  Counters total;        // as it was
  Estimate before;
  const DeviceProfile& device;
  double traffic_over_floor;  // of all the launches together, if the job's bytes are known; else 1
  std::vector<BlamedLine> blamed;
};

inline void scale(Counters& counts, double factor,
                  std::initializer_list<double Counters::*> counters) {
  for (double Counters::* counter : counters) counts.*counter *= factor;
}

// The instructions that are neither arithmetic nor memory accesses.
double overhead_of(const Counters& counts);

// The distance in bytes between most neighbouring lanes of a sample, and whether most agree on it.
struct LaneStride {
  int64_t bytes = 0;
  bool regular = false;
};
LaneStride stride_of(const WarpSample& sample);

// Of the bytes that a launch moves to and from DRAM, the most that it can have used.
Traffic used_bytes(const LaunchProfile& launch);

struct CauseRule {
  // A clear mistake is worth mentioning even where something else costs far more.
  enum class Shown : uint8_t { IfCostly, Always };

  CauseKind kind;
  void (*apply)(WhatIf&);
  Shown shown = Shown::IfCostly;
};

void find_bank_conflicts(WhatIf& what_if);

std::vector<CauseRule> global_memory_rules();
std::vector<CauseRule> on_chip_rules();
std::vector<CauseRule> execution_rules();

}  // namespace warplab
