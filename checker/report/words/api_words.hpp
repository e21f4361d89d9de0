// Sentences about a call of the CUDA runtime that failed.
#pragma once

#include "model/findings/finding.hpp"

namespace warplab {

// "cudaFree fails with cudaErrorInvalidValue. That memory has been freed already".
std::string failed_call_words(const finding::FailedCall& call);

}  // namespace warplab
