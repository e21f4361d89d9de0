#pragma once

#include <functional>
#include <string>

#include "compile/nvcc.hpp"

namespace warplab {

// The earlier result for `key`, if its product is whole and no header has changed. Otherwise calls
// `build` with the path that it must write. Failures are not kept. Safe among processes.
Built cached_build(const fs::path& cache, const std::string& key,
                   const std::function<Built(const fs::path&)>& build);

}  // namespace warplab
