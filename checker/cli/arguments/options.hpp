// The command line, parsed. docs/commands.md describes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

enum class Subcommand : uint8_t {
  Next,  // no command was given
  Start,
  Reset,
  List,
  Check,
  Watch,
  Explain,
  Hint,
  Run,
  Experiment,
  Bench,
  Calibrate,
  WarmUp,
  Doctor,
  Init,
  New,
  Completion,
  Image,
  // The rest are for instructors.
  Slides,
  Docs,
  Export,
  Grade,
  // `grade` runs these in other processes: one job, a Slurm task's jobs, and the reports after
  // them.
  GradeOne,
  GradeTask,
  GradeReports,
};

// Each command uses the fields that it has flags for.
struct Options {
  Subcommand command = Subcommand::Next;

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
  bool thorough = false;

  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> nvcc_flags;  // as given, so each may hold several
  std::vector<std::string> arguments;   // after "--"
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

constexpr int kUsageOrSetUpError = 2;  // an exit code

struct ParsedArguments {
  std::optional<Options>
      options;  // none after --help or a mistake, which have been printed already
  int exit_code = 0;
};

ParsedArguments parse_arguments(int argc, char** argv);

// The script of `lab completion`.
std::string completion_script();

}  // namespace warplab
