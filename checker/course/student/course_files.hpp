// Copies of the course for other people.
#pragma once

#include "support/files.hpp"

namespace warplab {

// The files below those parts of a course, relative to it, without anyone's work or build products.
std::vector<fs::path> course_files(const fs::path& course, const std::vector<std::string>& parts);

// With its permission to run, and writable even if the original is not.
void copy_course_file(const fs::path& from, const fs::path& to);

// Throws Error unless the folder is new or empty.
void require_empty(const fs::path& folder);

}  // namespace warplab
