// A student edition's list of its own files, and the update from one edition to a later one.
// checker/setup/edition.sh reads that list too.
#pragma once

#include <string>
#include <vector>

#include "model/course/edition_update.hpp"
#include "support/files.hpp"

namespace warplab {

// The top-level files and folders from which a course builds warplab.
std::vector<std::string> program_parts();

// Editions from release 5d0c7e7 have no list.
bool has_edition_list(const fs::path& course);
void write_edition_list(const fs::path& edition);

// The course that `lab update EDITION` is meant for. It is ours, unless ours is that edition: a
// launcher without `update` is updated by running the new one from inside the old course.
fs::path course_to_update(const fs::path& edition);

// Copies the edition's files into the course. Files that are no edition's are not touched, and a
// file that the student edited is backed up before it is replaced. Throws Error, before it changes
// anything, if either folder is not a student edition, or if the course has labs that the edition
// lacks. If it is interrupted, running it again finishes the update.
EditionUpdate update_edition(const fs::path& course, const fs::path& edition);

}  // namespace warplab
