// How slow work tells its caller what it is doing.
#pragma once

#include <functional>
#include <string>

namespace warplab {

// Called with a few words for a status line, such as "compiling for the GPU".
using StatusCallback = std::function<void(const std::string&)>;

}  // namespace warplab
