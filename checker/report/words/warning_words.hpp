// Sentences about warnings.
#pragma once

#include "model/findings/warning.hpp"

namespace warplab {

// It has no full stop at its end.
std::string warning_words(const Warning& warning);

}  // namespace warplab
