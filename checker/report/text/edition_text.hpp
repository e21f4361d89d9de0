// What `export` and `update` print.
#pragma once

#include <string>
#include <vector>

#include "model/course/edition_update.hpp"

namespace warplab {

// A paragraph of Markdown for the top of an edition's README.
std::string edition_notice(const std::vector<std::string>& labs);

std::string compiling_references_words(size_t labs);
std::string exported_text(const std::string& folder, const std::vector<std::string>& labs);
std::string update_text(const EditionUpdate& update);

// How long an autograder may run, and how long Gradescope lets it run unless it is told otherwise.
std::string autograder_text(const std::vector<fs::path>& zips, int seconds, int default_seconds);

}  // namespace warplab
