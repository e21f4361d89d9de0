// NVIDIA's libraries, which come as machine code and so cannot be simulated.
#pragma once

#include <optional>

#include "compile/source.hpp"

namespace warplab {

struct LibraryUse {
  std::string what;  // "the library call cublasSgemm"
  fs::path file;     // empty if no line was found
  int line = 0;
};

// The use of one that made a build fail, going by the compiler's or the linker's words.
std::optional<LibraryUse> find_library_use(const std::string& diagnostics,
                                           const std::vector<Source>& files);

}  // namespace warplab
