// Runs numbered cases one after another, and gives each its result.
//
// A crash or a hang ends the runner, and with it the series. With CheckOptions::every_case, a new
// runner takes over instead. Its cases get their results, but add no findings to the report, so
// that the verdict is the same with that option as without it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "judge/check/case_checker.hpp"

namespace warplab {

class CaseSeries {
 public:
  using StartRunner = std::function<std::unique_ptr<Runner>()>;

  CaseSeries(const Lab& lab, fs::path module, StartRunner start_runner, const CheckOptions& options,
             CheckResult& result);

  // Calls `work` to run the case, unless the series has ended. True if the case passed.
  bool run(const NumberedCase& numbered, const std::function<void(CaseChecker&)>& work);

  bool all_passed() const { return all_passed_; }

  // Ends the runner, and adds what went wrong to the result.
  void finish();

 private:
  const Lab& lab_;
  fs::path module_;
  StartRunner start_runner_;
  const CheckOptions& options_;
  CheckResult& result_;
  std::unique_ptr<Runner> runner_;
  std::optional<CaseChecker> checker_;
  bool all_passed_ = true;
  bool has_lost_a_runner_ = false;
  int slow_failures_ = 0;
};

}  // namespace warplab
