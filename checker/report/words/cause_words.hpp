// Sentences about why a kernel is slow, and about a lab's targets. Code in them is in `backticks`.
#pragma once

#include <string>

#include "judge/results/result.hpp"

namespace warplab {

struct CauseWords {
  std::string title;
  std::string evidence;
  std::string advice;
};

CauseWords cause_words(const Cause& cause);

// The title, and the benchmark if it is not the main one.
std::string title_words(const Cause& cause);

// What fixing it would gain, or "" for deleted loads, which cost nothing.
std::string gain_words(const Cause& cause);

// "the bandwidth of DRAM".
const char* limit_words(Limit limit);

// The estimate and what limits it, or that the kernel has reached the floor.
std::string summary_words(const Explanation& explanation, const std::string& device);

// "at most 38 instructions per pixel".
std::string target_name(const TargetResult& target);
// What `complete` needs besides the targets, with the kernel's own figure.
std::string speed_requirement_words(const CheckResult& result);
std::string target_value_words(const TargetResult& target);
// A target's name, with the kernel's own figure.
std::string target_words(const TargetResult& target);
// What introduces the lines behind a missed target.
std::string target_lines_words(const TargetResult& target);
// The result must have a speed.
std::string stretch_goal_words(const CheckResult& result);

// "2.5", "8192", "262,144".
std::string large_figure(double value);
// "128 bytes", "8.4 MB".
std::string bytes_text(double bytes);
// "1.4×", "22×".
std::string speedup_text(double speedup);

}  // namespace warplab
