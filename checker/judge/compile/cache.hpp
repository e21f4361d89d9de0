// Compiled files, kept by the content that they were made from. Several processes may share it.
#pragma once

#include <functional>

#include "judge/compile/build_result.hpp"

namespace warplab {

// The earlier result for `key`, if its product is whole and no header has changed. Otherwise calls
// `build` with the path that it must write. Failures are not kept.
BuildResult cached_build(const fs::path& cache, const std::string& key,
                         const std::function<BuildResult(const fs::path&)>& build);

// The same for a text that is slow to work out, in the user's cache.
std::string cached_text(const std::string& key, const std::function<std::string()>& work_out);

// For a key: it changes whenever the file is replaced.
std::string file_identity(const fs::path& file);

}  // namespace warplab
