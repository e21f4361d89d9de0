// The values that grading passes from one process to another, and from one run to the next.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/grading/rubric.hpp"

namespace warplab {

constexpr const char* kTheStarter = "the starter";

struct PlannedSubmission {
  std::string id;
  std::string name;
  std::string platform;
  std::string submitted_file;
  bool late = false;  // Canvas marked it so
  std::vector<std::string> notes;
  std::string problem;  // why there is nothing to grade
  std::string key;      // of its job. It changes with anything that could change the check
  std::string main;     // the kernel, among the job's sources
  std::string fingerprint;
  std::string equals;        // the course's own file with the same fingerprint, if any
  bool is_starter = false;   // stricter than `equals`, since it can cost points
  std::string prefix;        // what the platform put before the file's name
  std::string submitted_at;  // these two are ISO 8601 times, or "" if the download has none
  std::string due_at;
};

// A copy of one of the instructor's files, as UTF-8.
struct SavedFile {
  std::string path;
  std::string text;
};

// All that the reports need besides the records, and all that the next run remembers.
struct Plan {
  std::string lab;
  Scoring scoring;  // with its basis settled
  uint64_t seed = 0;
  bool show_seed = false;
  std::vector<PlannedSubmission> submissions;
  std::vector<std::string> strays;
  std::string roster;  // the sheet's text, if there is one
  std::string column;

  std::optional<Rubric> rubric;  // as it was written. Release 5d0c7e7 did not save it
  SavedFile rubric_file;
  std::optional<uint64_t> seed_option;
  std::string roster_path;
  std::vector<SavedFile> adjustments;  // oldest first
  std::vector<std::string> past;

  // These hold for one run only.
  bool roster_is_remembered = false;
  bool overwrite = false;
  bool compares_submissions = true;
};

struct WrittenCell {
  std::string student;  // the key of their id
  std::string value;
  // Whether the export's own value was empty or ours, and so may be replaced again.
  bool owns_exported_cell = false;
};

// What we last put in the roster's column. Any other grade there was entered by someone else.
struct WrittenCells {
  std::string heading;
  std::string roster_hash;  // of the export that they were written into
  std::vector<WrittenCell> cells;
};

// One submission's check.
struct Job {
  std::string lab;
  std::string main;
  CheckSettings settings;
  bool measured = false;
  bool namespaces = true;
  std::vector<std::string> readable;
  std::vector<std::string> secret;
};

struct RecordedFinding {
  std::string kind;
  std::string file;
  int line = 0;
  std::string message;
};

struct RecordedTarget {
  std::string name;
  bool met = false;
  double value = -1;  // if it was not counted
  std::string id;
};

struct RecordedGroup {
  std::string name;
  int cases = 0;
  int passed = 0;
};

// What a job found. It has no points in it, so new weights need no new check.
struct Record {
  std::string failure;  // ours or the machine's. Then there is nothing else, and it is tried again
  std::string verdict;
  std::string problem;
  std::vector<RecordedFinding> findings;
  std::vector<RecordedTarget> targets;
  bool targets_judged = false;
  bool counters_unreliable = false;
  std::string device;
  std::string speed_basis;  // "measured", "estimated", or "" for no speed
  double time_us = 0;
  double speedup_vs_starter = 0;
  double speedup_vs_reference = 0;
  std::vector<std::string> speed_notes;
  std::string cause;  // the costliest
  std::string text;   // the report, for the student
  std::string html;
  std::vector<RecordedGroup> groups;  // the lab's groups of cases, if every case was run
};

}  // namespace warplab
