// What `lab trace` found. Its text, its JSON and its page are all made from this one value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "judge/results/result.hpp"
#include "model/trace/trace.hpp"

namespace warplab {

struct TracedCase {
  std::string lab;
  int number = 0;
  std::string name;
  uint64_t seed = 0;
  bool is_sampled = false;  // only some blocks of its earlier launches were run
};

// If there is a trace, `findings` are those of Trace::findings, in the same order.
struct TraceResult : Outcome {
  Diagnostics diagnostics;
  std::optional<TracedCase> lab_case;  // none for a whole program
  std::vector<std::string> launches;   // the kernel of each, as far as the run went
  std::optional<int> launch_count;     // if it is known
  std::optional<Trace> trace;          // none if the code does not compile, or launches no kernel
};

}  // namespace warplab
