// Sentences about findings: what happened, and what to do about it.
#pragma once

#include "model/findings/finding.hpp"

namespace warplab {

// "thread 3 of block 0 reads 4 bytes at ...". It has no full stop at its end.
std::string finding_words(const Finding& finding);

}  // namespace warplab
