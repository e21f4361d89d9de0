// The commands of `warplab` itself. Each prints its result and returns the exit code.
#pragma once

#include "cli/arguments/options.hpp"
#include "cli/student/output.hpp"
#include "judge/check/run.hpp"

namespace warplab {

int next_command(const Options& options);
int start_command(const Options& options);
int reset_command(const Options& options);
int list_command(const Options& options);
int init_command(const Options& options);
int update_command(const Options& options);
int new_command(const Options& options);
int doctor_command(const Options& options);
int experiment_command(const Options& options);

int check_command(const Options& options);
int hint_command(const Options& options);
int watch_command(const Options& options);
int warm_up_command(const Options& options);
int calibrate_command(const Options& options);
int bench_command(const Options& options);

// These two write the page for --html through the function that they are given, since `warplab`
// itself has no code for pages.
using ExplainPage = std::string (*)(const CheckResult&, const DeviceProfile&);
using RunPage = std::string (*)(const RunResult&, const fs::path& main_file);
int explain_command(const Options& options, ExplainPage page = nullptr);
int run_command(const Options& options, RunPage page = nullptr);

// Going by --on, or else by whether there is a GPU.
bool wants_gpu(const Options& options);

}  // namespace warplab
