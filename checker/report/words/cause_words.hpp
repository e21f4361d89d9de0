// Sentences about why a kernel is slow, and about a lab's targets.
#pragma once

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

// "no more than 38 instructions per pixel".
std::string target_name(const TargetResult& target);
// What `complete` needs besides the targets, with the kernel's own figure.
std::string speed_requirement_words(const CheckResult& result);
// A target's name, with the kernel's own figure.
std::string target_words(const TargetResult& target);

}  // namespace warplab
