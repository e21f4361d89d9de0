// One function a command. Each prints its result and returns the exit code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

// The command line, parsed. Each command uses the fields that it has flags for.
struct Options {
  std::string lab;
  std::string file;
  std::string json;
  std::string html;
  std::string profile;
  std::string out;
  std::string picture;
  std::optional<size_t> level;
  bool check_only = false;
  std::string on;
  std::optional<uint64_t> seed;
  bool untimed = false;

  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> arguments;  // after "--"
  std::optional<double> host_seconds;
  bool debug = false;

  std::string rubric;
  std::string roster;
  std::string column;
  std::string gradescope;
  std::string job;
  std::string edition;
  std::optional<int> jobs;
  bool slurm = false;
  bool weak_sandbox = false;
};

int next_command(const Options& options);
int check_command(const Options& options);
int explain_command(const Options& options);
int calibrate_command(const Options& options);
int warm_up_command(const Options& options);
int hint_command(const Options& options);
int watch_command(const Options& options);
int image_command(const Options& options);
int experiment_command(const Options& options);
int slides_command(const Options& options);
int docs_command(const Options& options);
int run_command(const Options& options);
int bench_command(const Options& options);
int start_command(const Options& options);
int reset_command(const Options& options);
int list_command(const Options& options);
int doctor_command(const Options& options);
int init_command(const Options& options);
int export_command(const Options& options);
int grade_command(const Options& options);
// What `grade` runs in other processes: one job, a Slurm task's jobs, and the reports after them.
int grade_one_command(const Options& options);
int grade_task_command(const Options& options);
int grade_reports_command(const Options& options);

}  // namespace warplab
