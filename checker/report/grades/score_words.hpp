// The names of a score's parts, and the reasons why there may be no score.
#pragma once

#include <cstdint>
#include <string>

#include "model/grading/gradebook.hpp"

namespace warplab {

enum class Ungraded : uint8_t {
  NotChecked,
  CheckFailed,  // the failure's own words follow
  TargetsNotCounted,
  NoSpeed,
  DaysLateUnknown,
  Unfinished,
};

std::string ungraded_words(Ungraded reason);
// A note on a submission that was written for that lab instead.
std::string other_lab_words(const std::string& lab);

std::string group_part_name(const RecordedGroup& group);
// `share` is how much of the target's points were earned.
std::string target_part_name(const RecordedTarget& target, double share);
// `share` is how much of the score is lost.
std::string late_part_name(const Lateness& lateness, double share);
std::string manual_part_name(double score);

// "2 days late", "late", or "" if it is not known to be.
std::string lateness_words(const Lateness& lateness);

}  // namespace warplab
