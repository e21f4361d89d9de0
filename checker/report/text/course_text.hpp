// What the commands of the student's loop say.
#pragma once

#include <optional>

#include "judge/results/result.hpp"
#include "model/course/diagnosis.hpp"
#include "model/course/experiment.hpp"
#include "model/course/hint_topic.hpp"
#include "model/course/lab_status.hpp"
#include "model/lab/catalog.hpp"
#include "report/text/style.hpp"
#include "support/files.hpp"

namespace warplab {

std::string start_text(const LabName& lab, bool created);
std::string reset_text(const LabName& lab, const std::optional<fs::path>& backup);
std::string new_lab_text(const LabName& lab);
std::string list_text(const std::vector<LabStatus>& statuses, const Style& style);
// `level` counts from 1.
std::string hint_text(const CheckResult& result, const std::optional<HintTopic>& topic,
                      size_t level, const Style& style);
// `table` has tabs between its columns. `gpu` is "" for the simulator.
std::string experiment_text(const Experiment& experiment, const std::string& table,
                            const std::string& gpu, const Style& style);
std::string doctor_text(const std::vector<Diagnosis>& diagnoses, const Style& style);

}  // namespace warplab
