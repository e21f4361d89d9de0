// How far the student has come with one lab.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct LabStatus {
  std::string lab;
  std::string title;
  bool started = false;
  bool checked = false;  // kernel.cu has been checked, and has not changed since
  std::string verdict;
  bool complete = false;
  double speedup_vs_reference = 0;  // 0 if it is not known
  bool measured = false;
};

// Labs before the first that was started come last, so that nobody is sent back. Null if every lab
// is complete.
inline const LabStatus* first_unfinished(const std::vector<LabStatus>& statuses) {
  size_t first = 0;
  while (first < statuses.size() && !statuses[first].started) ++first;
  for (size_t i = 0; i < statuses.size(); ++i) {
    const LabStatus& status = statuses[(first + i) % statuses.size()];
    if (!status.complete) return &status;
  }
  return nullptr;
}

}  // namespace warplab
