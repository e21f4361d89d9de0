// How far the student has come, kept in .warplab/progress.json.
#pragma once

#include <string>

#include "harness/result.hpp"

namespace warplab {

struct Standing {
  const Lab* lab = nullptr;
  bool started = false;
  bool checked = false;  // kernel.cu has been checked, and has not changed since
  std::string verdict;
  bool complete = false;
  double speedup_vs_reference = 0;  // 0 if not known
  bool measured = false;
};

// Both throw Error, and leave the file alone, if it is damaged or from a later release.
std::vector<Standing> all_standings();
// Only a check of kernel.cu is recorded.
void record_check(const Lab& lab, const CheckResult& result);

// Counts one more hint on that topic, and returns how many that makes.
int record_hint(const Lab& lab, const std::string& topic);

// Null if every lab is complete.
const Standing* first_unfinished(const std::vector<Standing>& standings);

}  // namespace warplab
