// Sentences about what ended a build or a run, where no finding says it.
#pragma once

#include "judge/compile/build_result.hpp"
#include "model/findings/problem.hpp"

namespace warplab {

// "thread block clusters", "the call cudaGraphCreate".
std::string feature_words(const Feature& feature);

// Whole sentences, or "" if there is no problem.
std::string problem_words(const std::optional<Problem>& problem);

// The compiler's lines, or ours where its own would not help a student. Each ends in a newline.
std::string compiler_lines(const Diagnostics& diagnostics);

// Those lines, and then what the errors in them mean.
std::string diagnostics_words(const Diagnostics& diagnostics);

}  // namespace warplab
