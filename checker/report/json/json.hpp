// Results as JSON, for other programs. docs/commands.md lists the fields; they may only be added
// to.
#pragma once

#include <string>
#include <vector>

#include "judge/check/run.hpp"
#include "judge/timing/bench.hpp"
#include "model/course/diagnosis.hpp"
#include "model/course/lab_status.hpp"

namespace warplab {

std::string check_json(const CheckResult& result);
std::string check_all_json(const std::vector<CheckResult>& results);
std::string run_json(const RunResult& result);
std::string bench_json(const std::string& gpu, const std::vector<BenchResult>& results);
// Each table has tabs between its columns. `gpu` is "" for the simulator.
std::string experiments_json(const std::string& gpu,
                             const std::vector<std::pair<std::string, std::string>>& tables);
std::string list_json(const std::vector<LabStatus>& statuses);
std::string doctor_json(const std::vector<Diagnosis>& diagnoses);

}  // namespace warplab
