// One suspect's look at one launch. A suspect is a function that, where it sees its fault, changes
// the counters to what they would be were the fault mended, and charges the lines that have it.
// The estimate of the changed launch is then the gain.
#pragma once

#include <fmt/format.h>

#include <initializer_list>

#include "explain/cause.hpp"

namespace warplab {

constexpr double kWorthMending = 1.03;  // the least speedup that counts as a gain

class Inquiry {
 public:
  struct Charge {
    const LineProfile* line;
    double weight;  // against the suspect's other charges
    std::string title;
    std::string evidence;
    std::string cure;
  };

  Inquiry(const LaunchProfile& subject, const DeviceProfile& gpu, double excess)
      : launch(subject),
        total(subject.total()),
        before(estimate(subject, gpu)),
        device(gpu),
        traffic_over_floor(excess) {}

  void charge(const LineProfile& line, double weight, std::string title, std::string evidence,
              std::string cure) {
    charges.push_back({&line, weight, std::move(title), std::move(evidence), std::move(cure)});
  }

  double warps() const { return launch.blocks() * launch.warps_a_block(); }
  double limit_us(Limit limit) const { return before.limit_us[static_cast<size_t>(limit)]; }
  // Whether that limit binds, or nearly.
  bool presses(Limit limit) const { return limit_us(limit) >= 0.7 * limit_us(before.binding()); }

  LineProfile& line_with_most(double Counters::* counter);
  // Multiplies those counters on every line.
  void scale_all(double factor, std::initializer_list<double Counters::*> counters);
  // Takes away that share of the instructions that only find addresses, test and branch.
  void trim_overhead(double share);
  // The same work in that many times as many blocks.
  void scale_grid(double factor);

  LaunchProfile launch;  // to be mended
  Counters total;        // as it was
  Estimate before;
  const DeviceProfile& device;
  double traffic_over_floor;  // of all the launches together, if the job's bytes are known; else 1
  std::vector<Charge> charges;
};

inline void scale(Counters& counts, double factor,
                  std::initializer_list<double Counters::*> counters) {
  for (double Counters::* counter : counters) counts.*counter *= factor;
}

// The instructions that are neither arithmetic nor memory accesses.
double overhead_of(const Counters& counts);

// "2", "2.5", "49".
std::string figure(double value);

struct Suspect {
  const char* kind;
  void (*examine)(Inquiry&);
  bool plain_fault;  // worth a word even where something else costs far more
};

std::vector<Suspect> global_memory_suspects();
std::vector<Suspect> on_chip_suspects();
std::vector<Suspect> execution_suspects();

}  // namespace warplab
