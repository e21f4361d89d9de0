// Hints that fit what a check found. docs/adding-a-lab.md gives the format of hints.md.
#pragma once

#include "judge/results/result.hpp"
#include "model/course/hint_topic.hpp"

namespace warplab {

std::vector<HintTopic> parse_hints(const std::string& markdown);

// The lab's own topic for the first thing that is wrong, or else the course's. None if there is
// nothing left to hint at.
std::optional<HintTopic> topic_for(const Lab& lab, const CheckResult& result);

}  // namespace warplab
