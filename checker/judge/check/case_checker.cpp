#include "judge/check/case_checker.hpp"

#include <algorithm>

#include <fmt/format.h>
#include "judge/cases/case_list.hpp"
#include "judge/cases/pattern.hpp"

namespace warplab {
namespace {

bool repeats(const std::vector<Finding>& findings, const Finding& finding) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& other) { return finding.repeats(other); });
}

// Garbage in scratch memory is harmless until it is used. If it is, the line to fix is the one that
// put it there, which the simulator has reported as provisional.
void blame_stored_garbage(SimulatorReport& report) {
  const auto is_garbage = [](const Finding& finding) {
    return finding.kind == FindingKind::Uninitialized;
  };
  if (std::none_of(report.findings.begin(), report.findings.end(), is_garbage)) return;
  const auto stored =
      std::find_if(report.provisional.begin(), report.provisional.end(), is_garbage);
  if (stored != report.provisional.end() && !repeats(report.findings, *stored))
    report.findings.insert(report.findings.begin(), *stored);
}

// Such a case is worth launching again. Thin ones are slow for their size, and show nothing more.
bool has_a_few_blocks(const Case& spec) {
  const size_t size = spec.size();
  if (spec.output().is_array) return size >= 8000 && size <= 20'000;
  return size >= 1000 && size <= 3200 && spec.output().shape.fits_in({128, 128, 128});
}

Picture first_input(const Dataset& data, int shift) {
  constexpr size_t kLargest = 1 << 20;
  const Buffer& buffer = data.spec().buffers[0];
  Picture picture{buffer.shape};
  if (buffer.role != Role::Input || buffer.shape.cells() > kLargest) return picture;
  const Inputs inputs = data.inputs(shift);
  for (int row = 0; row < buffer.shape.rows(); ++row) {
    for (int x = 0; x < buffer.shape.width; ++x)
      picture.values.push_back(
          load_element(buffer.element, inputs.row<uint8_t>(0, row), x * buffer.channels));
  }
  return picture;
}

// A thin case is all border. Of the rest, those with the most wrong values are the least likely to
// show a pattern by chance.
bool is_clearer(const Mismatch& a, const Mismatch& b) {
  const auto rank = [](const Comparison& c) {
    constexpr int kThinnest = 16;
    return std::pair(std::min(c.output.shape.width, c.output.shape.height) >= kThinnest,
                     c.wrong_values);
  };
  return rank(a.comparison) > rank(b.comparison);
}

std::vector<ErrorPattern> clearest_patterns(const std::vector<Mismatch>& failures) {
  constexpr size_t kCasesTried = 3;
  std::vector<std::reference_wrapper<const Mismatch>> order(failures.begin(), failures.end());
  std::stable_sort(order.begin(), order.end(), is_clearer);
  const bool truncates = std::any_of(failures.begin(), failures.end(), [](const Mismatch& failure) {
    return loses_fractions(failure.comparison);
  });
  for (size_t i = 0; i < std::min(order.size(), kCasesTried); ++i) {
    std::vector<ErrorPattern> patterns =
        find_patterns(order[i].get().comparison, truncates ? Fractions::Lost : Fractions::Kept);
    if (!patterns.empty()) return patterns;
  }
  return {};
}

}  // namespace

void for_small_cases(const Lab& lab, const CheckOptions& options,
                     const std::function<void(const Dataset&)>& run) {
  Random random(options.seed);
  for (Case& spec : small_cases(lab, options.rounds, options.sizes, random))
    run({std::move(spec), Random(random.next()), Dataset::Layout::Ragged});
}

Dataset counted_dataset(const Lab& lab) {
  Random random(1);
  Case spec = lab.counted_case(random);
  return {std::move(spec), random, Dataset::Layout::Benchmark};
}

void CaseChecker::set_launch_options(const sim::LaunchOptions& options) {
  options_ = options;
  attempt("", [&] { runner_.set_launch_options(options); });
}

void CaseChecker::run(const Dataset& data) { run_repeatedly(data, 1, Random(0)); }

void CaseChecker::run_small(const Dataset& data, uint64_t seed) {
  constexpr int kCasesLaunchedThrice = 3;
  const size_t size = data.spec().size();
  int launches = size <= 24 || has_a_few_blocks(data.spec()) ? 2 : 1;
  if (small_cases_run_++ < kCasesLaunchedThrice) launches = 3;
  run_repeatedly(data, launches, Random(seed).fork(size));
}

void CaseChecker::run_repeatedly(const Dataset& data, int launches, Random random) {
  launches_.clear();
  std::optional<DeviceCase> device_case;
  attempt(data.spec().name, [&] {
    device_case.emplace(runner_, data);
    // Kernels with which `prepare` studies an input are checked, and are not counted.
    if (data.spec().prepare_sees_an_input())
      absorb(runner_.simulator_report().outcome(), data.spec().name);
    device_case->launch();
    judge(*device_case, 0, data.spec().name);
  });
  std::optional<Dataset> again;
  for (int launch = 2; launch <= launches && device_case && clean(); ++launch) {
    if (std::exchange(options_.run_debug_build, false)) set_launch_options(options_);
    const std::string name = fmt::format("{} (launch {}, with new data and no call of prepare)",
                                         data.spec().name, launch);
    attempt(name, [&] {
      device_case->change_inputs(
          again.emplace(data.with_new_inputs(random.fork(launch))),
          launch == 2 ? DeviceCase::Buffers::Same : DeviceCase::Buffers::Moved);
      device_case->launch();
      judge(*device_case, 0, name);
    });
    failed_when_repeated_ = !clean();
  }
  if (device_case) attempt(data.spec().name, [&] { device_case->release(); });
}

void CaseChecker::judge(DeviceCase& device_case, int shift, const std::string& case_name) {
  SimulatorReport report = runner_.simulator_report();
  launches_.push_back({std::move(report.launches), runner_.transfers()});
  blame_stored_garbage(report);
  Outcome outcome = report.outcome();
  if (std::optional<Finding> stray = device_case.find_stray_write()) outcome.add(*stray);
  absorb(outcome, case_name);
  const Dataset& data = device_case.data();
  if (auto comparison =
          compare(oracle_for(lab_, data, shift), data, shift, device_case.whole_output())) {
    if (failures_.empty()) wrong_store_ = device_case.last_store(comparison->first_wrong());
    record(case_name, std::move(*comparison));
    failures_.back().input = first_input(data, shift);
  }
}

void CaseChecker::record(const std::string& case_name, Comparison comparison) {
  failures_.push_back({case_name, std::move(comparison)});
}

void CaseChecker::attempt(const std::string& case_name, const std::function<void()>& work) {
  if (!alive_) return;
  try {
    work();
  } catch (const RunnerFailure& failure) {
    alive_ = false;
    absorb(failure.outcome, case_name);
  }
}

void CaseChecker::absorb(const Outcome& outcome, const std::string& case_name) {
  for (Finding finding : outcome.findings) {
    finding.case_name = case_name;
    if (!repeats(outcome_.findings, finding)) outcome_.add(std::move(finding));
  }
  if (outcome.problem) outcome_.fail(outcome.verdict, {outcome.problem->details, case_name});
  for (const Warning& warning : outcome.warnings) add_warning(outcome_.warnings, warning);
  outcome_.notes.insert(outcome_.notes.end(), outcome.notes.begin(), outcome.notes.end());
}

void CaseChecker::report(CheckResult& result) const {
  for (const Finding& finding : outcome_.findings) {
    if (!repeats(result.findings, finding)) result.add(finding);
  }
  if (!failures_.empty() && !result.mismatch) {
    finding::WrongOutput wrong =
        describe_first_wrong(failures_.front().comparison, failures_.front().case_name);
    if (!lab_.is_reduction) wrong.patterns = clearest_patterns(failures_);
    const SourceLine store = wrong_store_.value_or(SourceLine());
    result.add({FindingKind::WrongOutput, wrong, store.file, store.line});
    result.mismatch = failures_.front();
    result.clearest_mismatch = *std::min_element(failures_.begin(), failures_.end(), is_clearer);
  }
  if (outcome_.problem) result.fail(outcome_.verdict, *outcome_.problem);
  result.fails_only_when_repeated |= failed_when_repeated_;
  if (result.printed.empty()) result.printed = runner_.printed();
  for (const Warning& warning : outcome_.warnings) add_warning(result.warnings, warning);
  result.notes.insert(result.notes.end(), outcome_.notes.begin(), outcome_.notes.end());
}

}  // namespace warplab
