// What came of compiling or linking.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process_end.hpp"

namespace warplab {

struct Diagnostics {
  std::string output;  // errors or warnings, in the tool's own words

  // Failures that the tool's words do not explain. At most one of them is set.
  std::optional<ProcessEnd> stopped;
  std::vector<std::string> undefined_functions;
  fs::path included_solution;

  fs::path declaring_header;  // if an undefined function is one that the lab asks for
};

struct BuildResult {
  fs::path product;  // empty if the build failed
  Diagnostics diagnostics;
  std::vector<fs::path> includes;  // all but the system's and the toolkit's

  fs::path fat_binary;  // the device code by itself, if it was asked for

  bool ok() const { return !product.empty(); }
  // The product of one of the course's own files, whose failure is an Error.
  const fs::path& required(const fs::path& source) const;
};

}  // namespace warplab
