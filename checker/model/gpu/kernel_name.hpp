// The names by which profiles and reports know kernels and their variables.
#pragma once

#include <string>

namespace warplab {

// "blur<3>" for a function and "tile" for a variable, from their mangled names.
std::string readable_name(const std::string& mangled);

}  // namespace warplab
