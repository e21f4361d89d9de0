// Which of the machine's files confined code may see.
#pragma once

#include "support/files.hpp"

namespace warplab {

// What compiling and running need: the system's programs and libraries, the toolchain, and the
// libraries that we ourselves have loaded.
std::vector<fs::path> system_view();

std::vector<fs::path> gpu_devices();

// Those that exist, with none inside another. A folder that holds a secret is replaced by all else
// that it holds. What is wanted from inside a secret folder stays.
std::vector<fs::path> without_secrets(const std::vector<fs::path>& wanted,
                                      const std::vector<fs::path>& secrets);

// Going by the names alone. A path lies under itself.
bool lies_under(const fs::path& path, const fs::path& folder);

}  // namespace warplab
