// `lab new`: makes a lab of the user's own from the one in checker/course/lab_template/.
#pragma once

#include <string>

namespace warplab {

// `wanted` is "NAME" or "NUMBER-NAME". Returns the lab's full name. Throws Error, and changes
// nothing, if the name is not allowed or is taken.
std::string make_lab(const std::string& wanted);

}  // namespace warplab
