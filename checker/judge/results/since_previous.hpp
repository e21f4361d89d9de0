// How a check differs from the previous check of the same lab. course/student/history.cpp fills
// it in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

// A figure that differs from the previous check's. Lower is better.
struct Change {
  enum class Kind : uint8_t { Time, Target, Counter };
  Kind kind = Kind::Time;
  std::string id;  // the benchmark's name, the target's id or the counter's name
  double before = 0;
  double after = 0;

  bool is_better() const { return after < before; }
};

struct SincePreviousCheck {
  std::string file;
  std::string verdict;
  int failed_cases = 0;
  // The figures are compared with those of the last correct check, since the others have none. This
  // is that check's file, or nothing if there was nothing to compare.
  std::optional<std::string> compared_file;
  std::vector<Change> changes;
};

}  // namespace warplab
