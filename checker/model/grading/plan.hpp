// The values that grading passes from one process to another, and from one run to the next.
#pragma once

#include "model/grading/rubric.hpp"

namespace warplab {

constexpr const char* kTheStarter = "the starter";

struct PlannedSubmission {
  std::string id;
  std::string name;
  std::string platform;
  std::string submitted_file;
  bool late = false;
  std::vector<std::string> notes;
  std::string problem;  // why there is nothing to grade
  std::string key;      // of its job. It changes with anything that could change the check
  std::string main;     // the kernel, among the job's sources
  std::string fingerprint;
  std::string equals;  // the course's own file that it is but for names, if any
};

// All that the reports need besides the records.
struct Plan {
  std::string lab;
  Scoring scoring;  // with its basis settled
  uint64_t seed = 0;
  bool show_seed = false;
  std::vector<PlannedSubmission> submissions;
  std::vector<std::string> strays;
  std::string roster;  // the sheet's text, if there is one
  std::string column;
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
};

// What a job found. It has no points in it, so a new rubric needs no new check.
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
};

}  // namespace warplab
