// Makes the course that a class gets: the labs so far, and none of their answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/check/check.hpp"
#include "model/course/edition_update.hpp"

namespace warplab {

// The names of the course's labs up to the one that the word names, or all of them for "".
std::vector<std::string> labs_through(const std::string& word);

// Writes an edition with these labs, apart from their compiled references, into a new folder.
void write_edition_files(const fs::path& folder, const std::vector<std::string>& labs);

// Adds what an edition has in place of each lab's reference.
void write_compiled_references(const fs::path& folder, const std::vector<std::string>& labs);

// Writes a whole edition into a new or empty folder. If the folder holds an earlier edition, it is
// updated instead, and the result says how.
std::optional<EditionUpdate> export_student(const fs::path& folder,
                                            const std::vector<std::string>& labs,
                                            const StatusCallback& progress);

}  // namespace warplab
