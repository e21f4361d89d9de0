// Sets up the student's editor.
#pragma once

#include "support/files.hpp"

namespace warplab {

// Writes labs/compile_commands.json in that course, from which clangd learns how to read a kernel.
void write_compile_commands(const fs::path& course);

}  // namespace warplab
