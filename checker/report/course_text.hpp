// What the commands of the student's loop say.
#pragma once

#include <optional>

#include "course/doctor.hpp"
#include "course/experiments.hpp"
#include "course/hints.hpp"
#include "course/progress.hpp"
#include "report/style.hpp"
#include "support/files.hpp"

namespace warplab {

std::string start_text(const Lab& lab, bool created);
std::string reset_text(const Lab& lab, const std::optional<fs::path>& backup);
std::string list_text(const std::vector<Standing>& standings, const Style& style);
// `level` counts from 1.
std::string hint_text(const CheckResult& result, const std::optional<HintTopic>& topic,
                      size_t level, const Style& style);
// `table` has tabs between its columns. `gpu` is "" for the simulator.
std::string experiment_text(const Experiment& experiment, const std::string& table,
                            const std::string& gpu, const Style& style);
std::string doctor_text(const std::vector<Diagnosis>& diagnoses, const Style& style);

}  // namespace warplab
