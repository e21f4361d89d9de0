// A user's source file, read into memory.
#pragma once

#include <string>

#include "support/files.hpp"

namespace warplab {

// A file's text as it was when we read it, so that a save during a check changes nothing.
struct Source {
  fs::path path;     // absolute
  std::string text;  // UTF-8, with no byte order mark

  // Whether its name says that it is plain C or C++.
  bool host_only() const;

  // Line `number`, counted from 1, or "" if there is none.
  std::string line(int number) const;
};

// Reads a CUDA file, or a known-wrong edit (.edit) applied to its base.
Source load_source(const fs::path& path);

// For quoting. A file that has gone has no lines, and its line is "".
std::vector<std::string> lines_of(const fs::path& file);
std::string line_of(const fs::path& file, int number);

}  // namespace warplab
