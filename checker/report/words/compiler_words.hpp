// What the common errors of nvcc and ptxas mean, and how to fix them.
#pragma once

#include <string>
#include <vector>

namespace warplab {

// One paragraph for each kind of error in the compiler's output that we can explain, in order.
std::vector<std::string> compiler_advice(const std::string& output);

}  // namespace warplab
