#include "judge/check/case_series.hpp"

#include <utility>

namespace warplab {

CaseSeries::CaseSeries(const Lab& lab, fs::path module, StartRunner start_runner,
                       const CheckOptions& options, CheckResult& result)
    : lab_(lab),
      module_(std::move(module)),
      start_runner_(std::move(start_runner)),
      options_(options),
      result_(result) {}

bool CaseSeries::run(const NumberedCase& numbered, const std::function<void(CaseChecker&)>& work) {
  // Code that hangs in every case must not take ten seconds over each of them.
  constexpr int kMostSlowFailures = 6;
  if (has_lost_a_runner_ && !options_.every_case) return false;
  if (slow_failures_ >= kMostSlowFailures && numbered.kind == CaseKind::Small) {
    result_.case_results.push_back(result_for(numbered));
    return false;
  }

  const bool is_new = !runner_;
  if (is_new) runner_ = start_runner_();
  CaseChecker& checker = checker_ ? *checker_ : checker_.emplace(lab_, *runner_);
  checker.start_case(numbered,
                     options_.only_case ? CaseChecker::View::Kept : CaseChecker::View::None);
  if (is_new) checker.attempt("", [&] { runner_->load(module_); });
  work(checker);
  const bool passed = result_.case_results.emplace_back(checker.finish_case()).passed;
  all_passed_ &= passed;
  if (!checker.is_alive()) {
    slow_failures_ += checker.was_slow_to_fail() ? 1 : 0;
    finish();
    has_lost_a_runner_ = true;
  }
  return passed;
}

void CaseSeries::finish() {
  if (checker_ && !has_lost_a_runner_) checker_->report(result_);
  checker_.reset();
  runner_.reset();
}

}  // namespace warplab
