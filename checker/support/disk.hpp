// Finds out which disk is full, after a tool has failed.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace warplab {

// Of the folders that a tool wrote to, the one whose disk or quota ran out, if any did. A tool
// deletes its partial files when it fails, so its output may be the only sign.
std::optional<fs::path> find_full_folder(const std::vector<fs::path>& folders,
                                         std::string_view tool_output);

}  // namespace warplab
