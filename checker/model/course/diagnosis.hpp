// The result of one of the checks of `lab doctor`.
#pragma once

#include <string>

namespace warplab {

struct Diagnosis {
  std::string subject;
  bool required = false;  // without it, no lab can be checked
  bool ok = false;
  std::string detail;
};

}  // namespace warplab
