// A known-wrong kernel, kept as an edit of a right one so that the two cannot drift apart.
// docs/adding-a-lab.md gives the format.
#pragma once

#include <map>
#include <string>

#include "support/files.hpp"

namespace warplab {

struct Mistake {
  std::string text;  // the edited source
  std::map<std::string, std::string> fields;

  // "" if the file has no such field.
  std::string field(const std::string& name) const;
};

Mistake read_mistake(const fs::path& path);

}  // namespace warplab
