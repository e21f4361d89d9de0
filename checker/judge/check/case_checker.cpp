#include "judge/check/case_checker.hpp"

#include <algorithm>

#include "judge/cases/pattern.hpp"

namespace warplab {
namespace {

bool repeats(const std::vector<Finding>& findings, const Finding& finding) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& other) { return finding.repeats(other); });
}

finding::WrongOutput first_wrong_value(const Mismatch& mismatch) {
  const Comparison& c = mismatch.comparison;
  const Position at = c.first_wrong();
  const Shape shape = c.output.shape;
  const size_t i = c.index(at);
  finding::WrongOutput wrong{mismatch.case_name, {at.x, at.row % shape.height}};
  if (shape.depth > 1) wrong.cell.push_back(at.row / shape.height);
  if (c.output.channels > 1) wrong.channel = at.channel;
  if (c.marks[i] != Mark::Unwritten) wrong.actual = c.actual[i];
  wrong.expected = c.expected[i];
  wrong.tolerance = c.tolerance[i];
  wrong.element_size = size_of(c.output.element);
  wrong.wrong_values = c.wrong_values;
  return wrong;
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
  for (size_t i = 0; i < std::min(order.size(), kCasesTried); ++i) {
    std::vector<ErrorPattern> patterns = find_patterns(order[i].get().comparison);
    if (!patterns.empty()) return patterns;
  }
  return {};
}

}  // namespace

void for_small_cases(const Lab& lab, const CheckOptions& options,
                     const std::function<void(const Dataset&)>& run) {
  Random random(options.seed);
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Case>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };
  for (int round = 0; round < options.rounds; ++round) add(lab.cases(random));
  for (const Shape size : options.sizes) add(lab.cases_of_size(size, random));
  std::stable_sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) {
    return a.output().shape.cells() < b.output().shape.cells();
  });
  for (Case& spec : cases) run({std::move(spec), Random(random.next()), Dataset::Layout::Ragged});
}

Dataset counted_dataset(const Lab& lab) {
  Random random(1);
  Case spec = lab.counted_case(random);
  return {std::move(spec), random, Dataset::Layout::Benchmark};
}

void CaseChecker::run(const Dataset& data) {
  attempt(data.spec().name, [&] {
    DeviceCase device_case(runner_, data);
    device_case.launch();
    judge(device_case, 0);
    device_case.release();
  });
}

void CaseChecker::judge(DeviceCase& device_case, int shift) {
  const std::string& name = device_case.data().spec().name;
  SimulatorReport report = runner_.simulator_report();
  launches_ = std::move(report.launches);
  Outcome outcome = report.outcome();
  if (std::optional<Finding> stray = device_case.find_stray_write()) outcome.add(*stray);
  absorb(outcome, name);
  if (auto comparison =
          compare(lab_.oracle, device_case.data(), shift, device_case.whole_output())) {
    if (failures_.empty()) wrong_store_ = device_case.last_store(comparison->first_wrong());
    record(name, std::move(*comparison));
    failures_.back().input = first_input(device_case.data(), shift);
  } else if (outcome.verdict == Verdict::Correct) {
    ++passed_;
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
  outcome_.notes.insert(outcome_.notes.end(), outcome.notes.begin(), outcome.notes.end());
}

void CaseChecker::report(CheckResult& result) const {
  for (const Finding& finding : outcome_.findings) {
    if (!repeats(result.findings, finding)) result.add(finding);
  }
  if (!failures_.empty() && !result.mismatch) {
    finding::WrongOutput wrong = first_wrong_value(failures_.front());
    wrong.patterns = clearest_patterns(failures_);
    const SourceLine store = wrong_store_.value_or(SourceLine());
    result.add({FindingKind::WrongOutput, wrong, store.file, store.line});
    result.mismatch = failures_.front();
    result.clearest_mismatch = *std::min_element(failures_.begin(), failures_.end(), is_clearer);
  }
  if (outcome_.problem) result.fail(outcome_.verdict, *outcome_.problem);
  if (result.printed.empty()) result.printed = runner_.printed();
  result.notes.insert(result.notes.end(), outcome_.notes.begin(), outcome_.notes.end());
  result.cases_passed = passed_;
}

}  // namespace warplab
