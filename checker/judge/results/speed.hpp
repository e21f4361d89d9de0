// From timed runs to the figures that we report. docs/timing.md gives the method.
#pragma once

#include <string>
#include <vector>

#include "judge/results/floor.hpp"
#include "model/findings/note.hpp"
#include "model/lab/lab.hpp"
#include "model/protocol/runner_protocol.hpp"

namespace warplab {

struct Speed {
  std::string name;  // of the benchmark
  bool measured = true;
  double bytes = 0;  // that the job must move
  double time_us = 0;
  double starter_us = 0;
  double reference_us = 0;
  double floor_us = 0;
  double speedup_vs_starter = 0;
  double speedup_vs_reference = 0;
  double spread = 0;  // of the speedup against the reference, as a share of it
  std::vector<Note> notes;

  double gigabytes_per_second() const { return bytes / time_us / 1000; }
  double share_of_floor() const { return floor_us / time_us; }
};

// One kernel's runs, one per round.
using Timings = std::vector<protocol::Timing>;

double median(std::vector<double> values);
double median_time(const Timings& timings);
// Half the distance between the quartiles, as a share of the median.
double spread_of(std::vector<double> values);

Speed measured_speed(const std::string& name, size_t bytes, const Timings& student,
                     const Timings& reference, const Timings& starter, const Timings& floor);

}  // namespace warplab
