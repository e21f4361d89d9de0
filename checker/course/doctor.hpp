#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Diagnosis {
  std::string subject;
  bool ok;
  bool required;  // without it, no lab can be checked
  std::string detail;
};

// Tries each part of the set-up for real.
std::vector<Diagnosis> diagnose_setup();

}  // namespace warplab
