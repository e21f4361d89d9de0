// Fills in a rubric's text for a platform that needs other defaults than ours.
#pragma once

#include <string>

namespace warplab {

// The same rubric with sandbox.seconds set, unless it is set already. The text must be a valid
// rubric.
std::string with_default_seconds(const std::string& rubric, int seconds);

}  // namespace warplab
