// What a sample of a reduction's blocks shows. Only all of them together give the output, so a
// sample can tell no more than whether every value is used.
#pragma once

#include "judge/check/sample_evidence.hpp"

namespace warplab {

SampleEvidence find_evidence_of_reduction(const Lab& lab, DeviceCase& device_case,
                                          const std::vector<SampledLaunch>& launches);

}  // namespace warplab
