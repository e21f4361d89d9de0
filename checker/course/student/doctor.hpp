// `lab doctor`: tries each part of the set-up for real.
#pragma once

#include <vector>

#include "model/course/diagnosis.hpp"

namespace warplab {

// The sandbox is in a higher layer, so the caller passes its test, which returns "" if it works.
std::vector<Diagnosis> diagnose_setup(std::string (*why_no_sandbox)());

}  // namespace warplab
