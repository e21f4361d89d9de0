// Tables and charts of the one recorded benchmark, docs/h100-bench.json, and of the experiments.
#pragma once

#include "model/lab/lab.hpp"

namespace warplab {

std::string markdown_table(const std::vector<std::vector<std::string>>& rows);

// A row for each lab.
std::string bench_table();
// A row for each version, and a column for each benchmark.
std::string ladder_table(const Lab& lab);
// The headline benchmark's first `versions`, from the starter on, and the floor.
std::string ladder_chart(const Lab& lab, size_t versions);
std::string experiment_table(const std::string& name);

}  // namespace warplab
