// What the tests of `lab trace` share.
#pragma once

#include <string>
#include <vector>

#include "course/trace/tracing.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

inline TraceResult trace_file(const fs::path& file, const TraceChoice& choice,
                              const std::vector<std::string>& arguments = {}) {
  return trace_program(captured(file, arguments), choice, [](const std::string&) {});
}

// The number of the line that ends with "// at: NAME".
inline int line_named(const fs::path& file, const std::string& name) {
  const std::vector<std::string> lines = lines_of(file);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (ends_with(lines[i], "// at: " + name)) return static_cast<int>(i) + 1;
  }
  throw std::logic_error("no line is named " + name);
}

}  // namespace warplab::testing
