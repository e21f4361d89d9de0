// How a class is graded. docs/grading.md describes the rubric file.
#pragma once

#include <optional>

#include "model/lab/case.hpp"

namespace warplab {

// Which speed earns points.
enum class Basis : uint8_t { Auto, Measured, Estimated, None };

// From a check to a score. A change here regrades nothing.
struct Scoring {
  double out_of = 100;
  double correctness = 60;  // these three are weights
  double targets = 40;
  double speed = 25;
  Basis basis = Basis::Auto;
  double full_at = 0.9;  // of the reference's speed
  double late_penalty = 0;
};

// What a submission is put through.
struct CheckSettings {
  uint64_t seed = 1;
  int rounds = 1;
  std::vector<Shape> sizes;
  size_t memory_mb = 4096;
  size_t disk_mb = 512;
  int seconds = 900;
  bool thorough = false;
};

struct SlurmSettings {
  std::vector<std::string> options;
  int at_once = 50;
  int per_task = 8;
};

struct Rubric {
  Scoring scoring;
  CheckSettings settings;
  std::optional<bool> show_seed;
  bool has_own_seed = false;
  std::vector<std::string> readable;
  SlurmSettings slurm;
};

}  // namespace warplab
