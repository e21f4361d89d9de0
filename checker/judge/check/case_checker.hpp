// Runs cases on one runner, and keeps what went wrong.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge/check/check.hpp"
#include "judge/execution/device_case.hpp"

namespace warplab {

// Its data is the same in every check.
Dataset counted_dataset(const Lab& lab);

// Tells a finding which case it is from, and what the lab knows about the array that it names.
void place_in_case(Finding& finding, const NumberedCase& numbered);

// One call of the student's launch().
struct CountedLaunch {
  Profiles kernels;
  sim::Transfers transfers;
};

class CaseChecker {
 public:
  CaseChecker(const Lab& lab, Runner& runner) : lab_(lab), runner_(runner) {}

  // What happens between these two calls belongs to that case, which must outlive them.
  enum class View : uint8_t { None, Kept };
  void start_case(const NumberedCase& numbered, View view);
  CaseResult finish_case();

  // Does nothing once the runner has died. A wrong result does not stop it, since a larger case may
  // show the pattern.
  void run(const Dataset& data);
  // The same, and then launches it again with new inputs and no call of `prepare`, up to that many
  // times in all. From the third on, the inputs are at new addresses too.
  void run_repeatedly(const Dataset& data, int launches, Random random);
  // With as many launches as the case asks for.
  void run_small(const NumberedCase& numbered);

  // Judges the whole output of the run that has just been made, and its surroundings.
  void judge(DeviceCase& device_case, int shift, const std::string& case_name);
  void record(const std::string& case_name, Comparison comparison);
  // What the simulator counted in each launch of the last case.
  const std::vector<CountedLaunch>& launches() const { return launches_; }
  // For the launches to come. The later launches of a case leave out the slow run of the -G build.
  void set_launch_options(const sim::LaunchOptions& options);

  // Calls `work`, and records the runner's failure if it ends in one.
  void attempt(const std::string& case_name, const std::function<void()>& work);

  Runner& runner() { return runner_; }
  bool is_alive() const { return alive_; }
  // Whether nothing has gone wrong since the last start_case(), or at all if there was none.
  bool clean() const { return !case_.has_failed; }
  // Whether the runner died at a limit that takes many seconds to reach.
  bool was_slow_to_fail() const { return was_slow_to_fail_; }

  // Adds what is new to the result: a finding that it has already is left out.
  void report(CheckResult& result) const;

 private:
  struct CurrentCase {
    const NumberedCase* numbered = nullptr;
    View view = View::None;
    int launch = 1;
    bool has_failed = false;
    size_t printed_from = 0;  // where this launch's text starts, in all that the runner has printed
    CaseResult result;
  };

  void absorb(const Outcome& outcome, const std::string& case_name);
  void note_failure(std::optional<FindingKind> kind);
  // A case is shown by its first launch, or by the later one that failed.
  bool shows_this_launch() const { return case_.launch == 1 || case_.has_failed; }
  void keep_printed_text();
  int case_number() const { return case_.numbered != nullptr ? case_.numbered->number : 0; }

  const Lab& lab_;
  Runner& runner_;
  Outcome outcome_;
  std::vector<Mismatch> failures_;
  std::optional<SourceLine> wrong_store_;  // of the first failure
  std::vector<CountedLaunch> launches_;
  sim::LaunchOptions options_;
  CurrentCase case_;
  std::optional<CaseView> view_;

  bool alive_ = true;
  bool was_slow_to_fail_ = false;
  std::optional<int> first_failed_launch_;
};

}  // namespace warplab
