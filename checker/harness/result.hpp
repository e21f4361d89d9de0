// What a check found. The terminal, JSON and grades are all made from this one value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "explain/cause.hpp"
#include "harness/comparison.hpp"
#include "timing/speed.hpp"

namespace warplab {

enum class Verdict : uint8_t { Correct, Wrong, CompileError, Crashed, Timeout, Unsupported };

const char* name_of(Verdict verdict);
int exit_code_of(Verdict verdict);

// A thread, at a line.
struct Culprit {
  std::string file;
  int line = 0;
  std::array<uint32_t, 3> block{};
  std::array<uint32_t, 3> thread{};
};

struct Finding {
  std::string kind;
  std::string file;  // empty until a line is known
  int line = 0;
  std::string message;

  // The simulator's findings have these too, where they apply.
  uint64_t count = 1;
  std::string kernel;
  std::string array;
  std::optional<int64_t> offset;
  std::optional<Culprit> culprit;
  std::optional<Culprit> other;  // the other side of a race, or the other barrier

  // Null unless the other side is on another line.
  const Culprit* other_place() const {
    return other && other->line != 0 && (other->line != line || other->file != file) ? &*other
                                                                                     : nullptr;
  }

  // One with no line says nothing new beside another of its kind.
  bool repeats(const Finding& earlier) const {
    return kind == earlier.kind && (file.empty() || (file == earlier.file && line == earlier.line));
  }
};

// What stopped a run, or spoiled it.
struct Outcome {
  Verdict verdict = Verdict::Correct;
  std::vector<Finding> findings;
  std::string problem;  // in plain words, where no finding says it
  std::string printed;  // by the student's code
  std::vector<std::string> notes;

  // Records a finding, and the verdict that follows from it.
  void add(Finding finding);
  // Records a verdict other than `wrong`. A finding outranks it.
  void fail(Verdict failure, std::string why);
};

// The first channel of a buffer, row by row.
struct Picture {
  Shape shape;
  std::vector<double> values;
};

struct Mismatch {
  std::string case_name;
  Comparison comparison;
  std::string pattern;  // in words, or ""
  Picture input;        // the case's first, if it is small
};

struct TargetResult {
  std::string name;
  double limit = 0;
  std::optional<double> value;  // none unless the kernel is correct, and the simulator ran it

  bool met() const { return value && *value <= limit; }
};

struct CheckResult : Outcome {
  std::string lab;
  std::string file;
  std::string source_hash;
  bool on_gpu = false;
  std::string device_name;
  uint64_t seed = 0;
  int cases = 0;
  int cases_passed = 0;
  std::string diagnostics;                    // the compiler's errors or warnings
  std::optional<Mismatch> mismatch;           // the smallest failing case
  std::optional<Mismatch> clearest_mismatch;  // the one to draw
  std::vector<TargetResult> targets;
  bool targets_judged = false;  // not if the simulator could not run the counted case
  bool dodged = false;          // the counters, and so any estimate, miss much of its cost
  Profiles counted;             // the launches that the targets were counted on
  std::vector<Explanation> explanations;  // one for each benchmark
  std::string estimated_for;              // the name of the device profile
  std::vector<Speed> speeds;              // the headline benchmark first

  bool complete() const;
  // Within 10% of the reference.
  bool meets_stretch_goal() const {
    return !speeds.empty() && 1.1 * speeds[0].speedup_vs_reference >= 1;
  }
};

}  // namespace warplab
