// The student's own files. Nothing here ever overwrites their work.
#pragma once

#include <optional>

#include "model/lab/catalog.hpp"

namespace warplab {

// Throws Error in an installed copy outside a workspace, where the course is not the user's to
// change.
void require_own_course();

// Copies the starter to kernel.cu. False if there is one already.
bool start_lab(const LabName& lab);

// Makes kernel.cu the starter again. Returns the backup, if there was any work to keep.
std::optional<fs::path> reset_lab(const LabName& lab);

// Copies the course, without the checker's own source, into a new or empty folder.
void make_workspace(const fs::path& folder);

}  // namespace warplab
