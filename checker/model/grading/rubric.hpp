// How a class is graded. docs/rubric.md describes the rubric file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/lab/case.hpp"

namespace warplab {

// Which speed earns points.
enum class Basis : uint8_t { Auto, Measured, Estimated, None };

// Penalties are shares of the points that the code earned.
struct LatePolicy {
  std::string due;  // as "2026-03-01T23:59:59", or "" to go by what the platform says
  double per_day = 0;
  int grace_days = 0;
  double max_penalty = 1;
};

struct PartialCredit {
  std::map<std::string, double> groups;  // the weight of each group of cases, by its name
  double failing_targets = 0;  // the share of a met target's points that a failing kernel keeps
  double starter = 1;          // the most that an unchanged starter earns, as a share

  bool needs_every_case() const { return !groups.empty() || failing_targets > 0; }
};

// How a check's result becomes a score.
struct Scoring {
  double out_of = 100;
  double correctness = 60;  // these three are weights
  double targets = 40;
  double speed = 25;
  Basis basis = Basis::Auto;
  double full_at = 0.9;       // of the reference's speed
  double late_penalty = 0;    // charged once, however late the work is
  double written_points = 0;  // the part of out_of that only an adjustment can award
  LatePolicy late;
  PartialCredit credit;

  bool penalizes_lateness() const { return late_penalty > 0 || late.per_day > 0; }
};

// How a submission is checked.
struct CheckSettings {
  uint64_t seed = 1;
  int rounds = 1;
  std::vector<Shape> sizes;
  size_t memory_mb = 4096;
  size_t disk_mb = 512;
  int seconds = 900;
  bool thorough = false;
  bool every_case = false;  // goes on after a failure, for partial credit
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
  std::string gradescope_visibility = "visible";
};

}  // namespace warplab
