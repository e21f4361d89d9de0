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
  Trace,
  Experiment,
  Bench,
  Calibrate,
  WarmUp,
  Doctor,
  Init,
  Update,
  New,
  Completion,
  Image,
  // The rest are for instructors.
  Slides,
  Docs,
  Export,
  Grade,
  Gradebook,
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
  std::optional<int> case_number;  // from 1
  bool ptx = false;

  std::optional<int> launch;  // from 1
  std::string block;          // "X", "X,Y" or "X,Y,Z"
  std::optional<int> warp;
  std::optional<int> first_step;  // from 1
  std::optional<int> steps;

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
  std::string adjust;
  bool overwrite = false;
  std::vector<std::string> past;
  std::string through;
  std::vector<std::string> weights;  // each "LAB=WEIGHT"
  int drop_lowest = 0;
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
