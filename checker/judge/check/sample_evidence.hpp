// What a sample of a case's blocks shows about its output: whether the values that they stored are
// right, and whether all the blocks together could store enough.
#pragma once

#include "judge/execution/device_case.hpp"

namespace warplab {

struct SampleEvidence {
  std::optional<Finding> finding;  // if the output is certainly wrong
  bool is_doubtful = false;
};

SampleEvidence find_evidence(const Lab& lab, DeviceCase& device_case,
                             const std::vector<SampledLaunch>& launches,
                             const sim::Transfers& transfers);

}  // namespace warplab
