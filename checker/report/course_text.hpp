// What the commands that run no kernel say.
#pragma once

#include <optional>

#include "course/doctor.hpp"
#include "course/progress.hpp"
#include "report/style.hpp"
#include "support/files.hpp"

namespace warplab {

std::string start_text(const Lab& lab, bool created);
std::string reset_text(const Lab& lab, const std::optional<fs::path>& backup);
std::string list_text(const std::vector<Standing>& standings, const Style& style);
std::string doctor_text(const std::vector<Diagnosis>& diagnoses, const Style& style);

}  // namespace warplab
