// Times several kernels in rounds, in which each runs once. A drift in the GPU's speed then affects
// them all alike.
#pragma once

#include "judge/execution/device_case.hpp"

namespace warplab {

// False in a student edition that was made with another version of CUDA.
bool can_time_reference(const Lab& lab);

// One of the course's own files, built for the GPU at hand. Throws Error if it does not compile.
fs::path build_course_kernel(const Lab& lab, const fs::path& file);

// A kernel of the course's or of a library's, to compare with. Each gets a runner of its own, and
// its failure is an Error, since it is never the student's fault.
struct Baseline {
  enum class Output : uint8_t { Checked, Unchecked };

  std::string name;
  fs::path module;
  Output output = Output::Checked;
  bool is_scaled_up = false;  // from the counted case. See Lab::starter_is_one_block
};

Baseline starter_baseline(const Lab& lab);

struct RoundTimes {
  Timings student;
  std::vector<Timings> baselines;
  Timings floor;  // timed by the first baseline's runner, if there is one

  std::optional<Comparison> wrong;  // the student's first wrong row, at which the rounds stopped
  int last_shift = 0;               // of the inputs in the last round
};

// Every round has fresh inputs, and some rows of each output are checked. `student` may be null,
// and otherwise its runner must have loaded the stopwatch.
RoundTimes time_rounds(const Lab& lab, const Dataset& data, DeviceCase* student,
                       const std::vector<Baseline>& baselines, Random random);

// The same with no student. On a GPU that takes only one process at a time, each baseline runs all
// its rounds before the next one starts.
RoundTimes time_baselines(const Lab& lab, const Dataset& data,
                          const std::vector<Baseline>& baselines, Random random);

}  // namespace warplab
