// What a lab's checker.cpp says about its lab. docs/adding-a-lab.md is the guide.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/gpu/counters.hpp"
#include "model/lab/case.hpp"
#include "model/lab/photo.hpp"

namespace warplab {

// The inputs of one run, as the oracle sees them.
struct Inputs {
  struct Rows {
    const uint8_t* first;
    size_t pitch;
  };

  const Case& spec;
  std::vector<Rows> buffers;

  template <class T>
  const T* row(int buffer, int index) const {
    return reinterpret_cast<const T*>(buffers[buffer].first + index * buffers[buffer].pitch);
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

// What the job cannot beat: a copy of its inputs' and output's bytes, or a memset of its output.
enum class Floor : uint8_t { Copy, Memset };

// What the reference must reach on an H100. Zero asks nothing.
struct ReferenceGoal {
  double share_of_floor = 0;
  double times_starter = 0;
};

// A limit on counters, which shows that the lab's lesson has been learnt.
struct Target {
  double limit;
  std::string what;  // goes on from "no more than 3 ", as in "instructions per pixel"
  // It gets the counts per 32 outputs. So a count of warp instructions is also a count of thread
  // instructions per output.
  std::function<double(const Counters&)> measure;
};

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
  std::function<Case(const Photo&, Random&)> photo_case;  // if the lab has a picture to show
  Oracle oracle;
  Floor floor = Floor::Copy;
  ReferenceGoal goal;
};

bool register_lab(const char* name, Lab (*describe)()) noexcept;

}  // namespace warplab

// Ends a checker.cpp. warplab defines WARPLAB_LAB_NAME when it compiles the file.
#define WARPLAB_LAB(describe) \
  [[maybe_unused]] static const bool kRegistered = warplab::register_lab(WARPLAB_LAB_NAME, describe)
