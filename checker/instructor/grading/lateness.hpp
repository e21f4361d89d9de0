// How late a submission is, from whatever its platform tells us.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "instructor/grading/roster.hpp"
#include "model/grading/gradebook.hpp"

namespace warplab {

struct Moment {
  int64_t clock = 0;  // seconds since 1970, as a clock on the wall showed them
  std::optional<int> offset_minutes;
};

// Reads ISO 8601, with "T" or a space. A date alone means the end of that day, and a time with no
// seconds the end of that minute.
std::optional<Moment> moment_in(const std::string& text);

// Unless both have an offset, they are taken to be in the same time zone.
int64_t seconds_between(const Moment& from, const Moment& to);

// `entry` is the student's row of the roster, or null. Throws Error if the adjustment sets a due
// date and the platform gives no time to compare with it.
Lateness lateness_of(const PlannedSubmission& submission, const RosterEntry* entry,
                     const Adjustment& adjustment, const LatePolicy& policy);

}  // namespace warplab
