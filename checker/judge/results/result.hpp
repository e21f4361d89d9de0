// What a check found. The terminal, JSON and grades are all made from this one value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge/cases/case_view.hpp"
#include "judge/cases/comparison.hpp"
#include "judge/causes/cause.hpp"
#include "judge/compile/build_result.hpp"
#include "judge/results/case_result.hpp"
#include "judge/results/since_previous.hpp"
#include "judge/results/speed.hpp"
#include "judge/results/target_lines.hpp"
#include "model/findings/note.hpp"
#include "model/findings/warning.hpp"

namespace warplab {

enum class Verdict : uint8_t { Correct, Wrong, CompileError, Crashed, Timeout, Unsupported };

const char* name_of(Verdict verdict);
int exit_code_of(Verdict verdict);

// What went wrong in a run, if anything did.
struct Outcome {
  Verdict verdict = Verdict::Correct;
  std::vector<Finding> findings;
  std::optional<Problem> problem;
  std::string printed;  // by the student's code
  std::vector<Note> notes;
  std::vector<Warning> warnings;

  // Records a finding, and the verdict that follows from it.
  void add(Finding finding);
  // Records a verdict other than `wrong`. A finding outranks it.
  void fail(Verdict failure, Problem why);
};

// The first channel of a buffer, row by row.
struct Picture {
  Shape shape;
  std::vector<double> values;
};

struct Mismatch {
  std::string case_name;
  Comparison comparison;
  Picture input;  // the case's first, if it is small
  int case_number = 0;
  int case_launch = 1;
};

struct TargetResult {
  std::string what;  // as in the lab's Target
  double limit = 0;
  // None unless the simulator ran the kernel, and it is correct. With CheckOptions::every_case or
  // `only_case`, it need be correct only on the counted case.
  std::optional<double> value;
  std::string id;  // never changes, unlike `what`

  bool met() const { return value && *value <= limit; }
  bool missed() const { return value && !met(); }

  TargetLines lines;
};

struct CheckResult : Outcome {
  std::string lab;
  std::string file;
  std::string source_hash;
  bool on_gpu = false;
  std::string device_name;
  uint64_t seed = 0;
  int cases = 0;
  std::vector<CaseResult> case_results;  // of those that ran, in the order of their numbers
  std::optional<int> only_case;          // as in CheckOptions
  std::optional<CaseView> case_view;     // of that case, if the file compiles
  std::optional<SincePreviousCheck> since_previous;

  bool fails_only_when_repeated = false;  // the first failure is in a later launch of a case
  bool fails_only_when_large = false;     // on a benchmark, or at one of the lab's limits
  Diagnostics diagnostics;
  std::optional<Mismatch> mismatch;           // the smallest failing case
  std::optional<Mismatch> clearest_mismatch;  // the one to draw
  std::vector<TargetResult> targets;
  bool targets_judged = false;       // not if the simulator could not run the counted case
  bool counters_unreliable = false;  // the counters, and so any estimate, miss much of its cost
  Profiles counted;                  // the launches that the targets were counted on
  std::vector<Explanation> explanations;  // one for each benchmark
  std::string estimated_for;              // the name of the device profile
  std::vector<Speed> speeds;              // the headline benchmark first

  // On the headline benchmark, estimated for an H100. It is 0 if there is no estimate.
  double speedup_for_targets = 0;
  double speedup_needed = 0;  // or 0 if a target is missed, since it then does not matter

  int failed_cases() const;
  bool meets_every_target() const;
  bool is_fast_enough() const { return speedup_for_targets >= speedup_needed; }
  bool complete() const;

  // Within 10% of the reference.
  bool meets_stretch_goal() const {
    return !speeds.empty() && 1.1 * speeds[0].speedup_vs_reference >= 1;
  }
};

}  // namespace warplab
