// Compiles and loads a lab when a command first needs it, so that the number of labs adds nothing
// to the time that warplab takes to build. Its checker.cpp becomes a library in this process, and
// its driver.cpp an object file that is linked with each kernel.
#pragma once

#include "model/lab/catalog.hpp"

namespace warplab {

// By number ("4", "04"), name ("04-bank-conflicts", "bank-conflicts") or folder. All three throw
// Error if there is no such lab, or if it does not compile.
const Lab& find_lab(const std::string& word);
// The same, and "all" gives every lab.
std::vector<const Lab*> find_labs(const std::string& word);
std::vector<std::reference_wrapper<const Lab>> all_labs();

// Read from the text of checker.cpp where that is possible, so that listing the labs compiles none.
std::string lab_title(const std::string& lab_name);

fs::path driver_object(const Lab& lab);

// A hash that changes with anything in the lab's checker or driver.
std::string lab_identity(const Lab& lab);

}  // namespace warplab
