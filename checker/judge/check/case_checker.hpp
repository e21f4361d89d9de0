// Runs cases on one runner, and keeps what went wrong.
#pragma once

#include <functional>
#include <string>

#include "judge/check/check.hpp"
#include "judge/execution/device_case.hpp"

namespace warplab {

// Calls `run` with each of the lab's small cases and the instructor's, smallest first.
void for_small_cases(const Lab& lab, const CheckOptions& options,
                     const std::function<void(const Dataset&)>& run);

// Its data is the same in every check.
Dataset counted_dataset(const Lab& lab);

// One call of the student's launch().
struct CountedLaunch {
  Profiles kernels;
  sim::Transfers transfers;
};

class CaseChecker {
 public:
  CaseChecker(const Lab& lab, Runner& runner) : lab_(lab), runner_(runner) {}

  // Does nothing once the runner has died. A wrong result does not stop it, since a larger case may
  // show the pattern.
  void run(const Dataset& data);
  // The same, and then launches it again with new inputs and no call of `prepare`, up to that many
  // times in all. From the third on, the inputs are at new addresses too.
  void run_repeatedly(const Dataset& data, int launches, Random random);
  // For the small cases, in order. The smallest, and some with a few blocks, are launched
  // repeatedly.
  void run_small(const Dataset& data, uint64_t seed);

  // Judges the whole output of the run that has just been made, and its surroundings.
  void judge(DeviceCase& device_case, int shift, const std::string& case_name);
  void record(const std::string& case_name, Comparison comparison);
  // What the simulator counted in each launch of the last case.
  const std::vector<CountedLaunch>& launches() const { return launches_; }
  // For the launches to come. The later launches of a case leave out the slow run of the -G build.
  void set_launch_options(const sim::LaunchOptions& options);

  // Calls `work`, and records the runner's failure if it ends in one.
  void attempt(const std::string& case_name, const std::function<void()>& work);

  bool clean() const { return outcome_.verdict == Verdict::Correct && failures_.empty(); }

  // Adds what is new to the result: a finding that it has already is left out.
  void report(CheckResult& result) const;

 private:
  void absorb(const Outcome& outcome, const std::string& case_name);

  const Lab& lab_;
  Runner& runner_;
  Outcome outcome_;
  std::vector<Mismatch> failures_;
  std::optional<SourceLine> wrong_store_;  // of the first failure
  std::vector<CountedLaunch> launches_;
  sim::LaunchOptions options_;

  int small_cases_run_ = 0;
  bool alive_ = true;
  bool failed_when_repeated_ = false;
};

}  // namespace warplab
