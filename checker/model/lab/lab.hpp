// What a lab's checker.cpp says about its lab. docs/adding-a-lab.md is the guide.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <array>
#include <climits>
#include "model/gpu/profile.hpp"
#include "model/gpu/timeline.hpp"
#include "model/lab/case.hpp"
#include "model/lab/photo.hpp"

namespace warplab {

// The inputs of one run, as the oracle sees them.
struct Inputs {
  struct Rows {
    const uint8_t* first;
    size_t pitch;
    int period = INT_MAX;  // a large case's rows may repeat, so reach them only through row()
  };

  const Case& spec;
  std::vector<Rows> buffers;

  template <class T>
  const T* row(int buffer, int index) const {
    const Rows& rows = buffers[buffer];
    return reinterpret_cast<const T*>(rows.first + index % rows.period * rows.pitch);
  }
  // Any type's value as a double, which is the way to read halves.
  double value(int buffer, int index, int row_index = 0) const {
    return load_element(spec.buffers[buffer].element, row<uint8_t>(buffer, row_index), index);
  }
  const Shape& shape(int buffer) const { return spec.buffers[buffer].shape; }
};

// One row of output, channels interleaved. Both lists come sized and zeroed.
struct ExpectedRow {
  std::vector<double> value;
  std::vector<double> tolerance;
};

// Called from several threads, for any rows in any order.
using Oracle = std::function<void(const Inputs&, int row, ExpectedRow&)>;

// For outputs whose rows depend on one another. It gets all the rows at once, one after another.
using WholeOracle = std::function<void(const Inputs&, ExpectedRow&)>;

// What the job cannot beat.
enum class Floor : uint8_t {
  Copy,              // of its inputs' and output's bytes
  Memset,            // of its output
  Arithmetic,        // Case::operations, at the GPU's peak rate
  Transfer,          // of its host buffers over PCIe, both ways at once
  TensorArithmetic,  // Case::operations, at the tensor cores' peak rate for halves
};

// One of the sizes in a lab's contract, such as the width, and the largest that it may be.
struct SizeLimit {
  std::string name;
  int largest;
};

// What the reference must reach on an H100. Zero asks nothing.
struct ReferenceGoal {
  double share_of_floor = 0;
  double times_starter = 0;
  double share_of_libraries = 0;    // of the speed of each library in peers/
  bool on_every_benchmark = false;  // and not only on the first
};

// A limit on counters, which shows that the lab's lesson has been learnt.
struct Target {
  double limit;
  std::string what;  // goes on from "at most 3 ", as in "instructions per pixel"
  // It gets the counts per 32 outputs. So a count of warp instructions is also a count of thread
  // instructions per output.
  std::function<double(const Counters&)> measure;
  // Instead of `measure`, for a target on how the work is spread. It gets the counted case's
  // launches.
  std::function<double(const Profiles&)> measure_launches;
  // Its name for other programs, such as "instructions". It never changes, though `what` may. The
  // default is "target-1", "target-2" and so on.
  std::string id;
  // Instead of `measure`, for a target on copies and streams. It gets the headline benchmark's
  // timeline, and needs Lab::scale_model.
  std::function<double(const Timeline&)> measure_timeline;
};

// A target on the counts per 32 outputs.
inline Target counter_target(const char* id, double limit, const char* what,
                             double (*measure)(const Counters&)) {
  return {limit, what, measure, nullptr, id};
}

// A target on how the work is spread over the counted case's launches.
inline Target launch_target(const char* id, double limit, const char* what,
                            double (*measure)(const Profiles&)) {
  return {limit, what, nullptr, measure, id};
}

// A target on the headline benchmark's copies and streams.
inline Target timeline_target(const char* id, double limit, const char* what,
                              double (*measure)(const Timeline&)) {
  return {limit, what, nullptr, nullptr, id, measure};
}

// Numbers that a kernel gets from its case's settings, such as a mask or a scale factor.
struct ShownSetting {
  std::string name;
  std::vector<double> values;  // row by row
  int rows = 1;
};

// x, y and z. A flat array has only an x, however its rows are laid out.
using Cell = std::array<int, 3>;

struct Lab {
  std::string name;  // that of its folder; filled in for it
  std::string title;
  std::function<std::vector<Case>(Random&)> cases;       // small, in any order
  std::function<std::vector<Case>(Random&)> benchmarks;  // too big for L2; the headline first
  std::function<Case(Random&)> counted_case;             // mid-size, for the targets
  // For the cases that a rubric adds. Gives none for a size that the contract does not allow.
  std::function<std::vector<Case>(Shape, Random&)> cases_of_size = [](Shape, Random&) {
    return std::vector<Case>();
  };
  std::vector<Target> targets;
  // To be complete, a kernel must also be estimated at this many times the starter's speed.
  double least_speedup = 1.15;
  std::function<Case(const Photo&, Random&)> photo_case;  // if the lab has a picture to show
  Oracle oracle;
  WholeOracle whole_oracle;  // instead of `oracle`
  // The checker adds a thin case that reaches each limit, and one that reaches them all. It asks
  // `cases_of_size` for them, with the limits as the width, height and depth.
  std::vector<SizeLimit> limits;
  // It asks this instead, if the sizes are not the output's. There is one size per limit.
  std::function<std::vector<Case>(const std::vector<int>& sizes, Random&)> cases_with_sizes;
  Floor floor = Floor::Copy;
  ReferenceGoal goal;
  // Instead of `oracle`, for one that needs some work done first, such as the sums of the input's
  // rows.
  std::function<Oracle(const Inputs&)> make_oracle;
  // Every input counts towards a small output, as in a sum. No sample of blocks can get that right.
  bool is_reduction = false;
  // A kernel of one block may take seconds on the benchmark, so it is run on the counted case and
  // scaled up.
  bool starter_is_one_block = false;
  // A kernel that uses CUB, Thrust, cuBLAS or cuSPARSE meets no target.
  bool forbids_libraries = false;
  // How far through the benchmark's data, from 0 to 1, lies a rare piece of work that decides the
  // time, such as one long row. A sample of the blocks would miss it. 0 means that there is none.
  double busiest_place = 0;
  // For a lab about copies and streams: a case with the benchmark's calls, and less data in each.
  // The simulator runs it whole, and its timeline is scaled up to give the benchmark's time.
  std::function<Case(Random&)> scale_model;
  // What `lab check --case` shows of a case's settings, beside its input buffers.
  std::function<std::vector<ShownSetting>(const Settings&)> shown_settings;
  // Of a large input, it shows the part around the cell that this gives for a cell of the output.
  // By default that is the same cell.
  std::function<Cell(const Inputs&, int buffer, Cell output)> input_cell_for;
};

bool register_lab(const char* name, Lab (*describe)()) noexcept;

}  // namespace warplab

// Ends a checker.cpp. warplab defines WARPLAB_LAB_NAME when it compiles the file.
#define WARPLAB_LAB(describe) \
  [[maybe_unused]] static const bool kRegistered = warplab::register_lab(WARPLAB_LAB_NAME, describe)
