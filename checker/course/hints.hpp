// Hints that fit what a check found. docs/adding-a-lab.md gives the format of hints.md.
#pragma once

#include "harness/result.hpp"

namespace warplab {

struct HintTopic {
  std::string key;  // "race", "target 2", "stretch"
  std::string title;
  std::vector<std::string> levels;  // from a nudge to the lines
};

std::vector<HintTopic> parse_hints(const std::string& markdown);

// The lab's own topic for the first thing that is amiss, or else the course's. None if there is
// nothing left to hint at.
std::optional<HintTopic> topic_for(const Lab& lab, const CheckResult& result);

}  // namespace warplab
