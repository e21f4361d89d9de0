// Reads a rubric from its TOML file. docs/rubric.md describes the file.
#pragma once

#include "model/grading/rubric.hpp"
#include "model/lab/lab.hpp"
#include "support/files.hpp"

namespace warplab {

// Throws Error, naming the line. `name` is for that message.
Rubric parse_rubric(const std::string& text, const std::string& name, const Lab& lab);

// The default if there is no file.
Rubric load_rubric(const fs::path& file, const Lab& lab);

}  // namespace warplab
