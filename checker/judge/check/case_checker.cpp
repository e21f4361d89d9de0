#include "judge/check/case_checker.hpp"

#include <algorithm>

#include <utility>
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

void add_patterns(const std::vector<Mismatch>& failures, const Mismatch& clearest,
                  finding::WrongOutput& wrong) {
  std::vector<const Comparison*> all;
  all.reserve(failures.size());
  for (const Mismatch& failure : failures) all.push_back(&failure.comparison);
  wrong.patterns = find_patterns(clearest.comparison, all);
  wrong.pattern_case_number = clearest.case_number;
  wrong.pattern_case_name = clearest.case_name;
}

// The simulator knows an endless loop within about a second.
bool is_endless_loop(const Finding& finding) {
  const auto* simple = std::get_if<finding::Simple>(&finding.details);
  return simple != nullptr && *simple == finding::Simple::EndlessLoop;
}

}  // namespace

void place_in_case(Finding& finding, const NumberedCase& numbered) {
  finding.case_number = numbered.number;
  auto* stray = std::get_if<finding::StrayWrite>(&finding.details);
  std::optional<ArrayOffset>& memory = finding.memory;
  for (const Buffer& buffer : numbered.spec.buffers) {
    const bool flat = is_flat(numbered.spec, buffer);
    if (stray != nullptr && stray->buffer == buffer.name) stray->is_flat = flat;
    // The student's own arrays have no pitch, and one of them may have the same name.
    if (!memory || memory->pitch == 0 || memory->array.name != buffer.name) continue;
    memory->is_from_lab = true;
    memory->element_size = size_of(buffer.element) * buffer.channels;
    if (flat) memory->pitch = 0;
  }
}

Dataset counted_dataset(const Lab& lab) {
  Random random(1);
  Case spec = lab.counted_case(random);
  return {std::move(spec), random, Dataset::Layout::Benchmark};
}

void CaseChecker::start_case(const NumberedCase& numbered, View view) {
  case_ = {&numbered, view};
  case_.result = result_for(numbered);
  case_.printed_from = runner_.printed().size();
}

CaseResult CaseChecker::finish_case() {
  keep_printed_text();
  case_.numbered = nullptr;
  case_.result.passed = !case_.has_failed;
  case_.result.fails_only_when_repeated = case_.has_failed && case_.launch > 1;
  return case_.result;
}

void CaseChecker::keep_printed_text() {
  const std::string& all = runner_.printed();
  const size_t from = std::exchange(case_.printed_from, all.size());
  if (shows_this_launch()) case_.result.printed = all.substr(from);
}

void CaseChecker::set_launch_options(const sim::LaunchOptions& options) {
  options_ = options;
  attempt("", [&] { runner_.set_launch_options(options); });
}

void CaseChecker::run(const Dataset& data) { run_repeatedly(data, 1, Random(0)); }

void CaseChecker::run_small(const NumberedCase& numbered) {
  run_repeatedly(numbered.dataset(), numbered.launches, Random(numbered.random).fork(1));
}

void CaseChecker::run_repeatedly(const Dataset& data, int launches, Random random) {
  launches_.clear();
  if (case_.view == View::Kept) view_ = view_case(lab_, data, {}, {});  // in case it does not end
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
    keep_printed_text();
    case_.launch = launch;
    const std::string& name = data.spec().name;
    attempt(name, [&] {
      device_case->change_inputs(
          again.emplace(data.with_new_inputs(random.fork(launch))),
          launch == 2 ? DeviceCase::Buffers::Same : DeviceCase::Buffers::Moved);
      device_case->launch();
      judge(*device_case, 0, name);
    });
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
  std::optional<Comparison> comparison =
      compare(oracle_for(lab_, data, shift), data, shift, device_case.whole_output());
  const Position focus = comparison ? comparison->first_wrong() : Position{};
  if (comparison) {
    if (failures_.empty()) wrong_store_ = device_case.last_store(focus);
    record(case_name, std::move(*comparison));
    failures_.back().input = first_input(data, shift);
  }
  if (case_.view == View::Kept && shows_this_launch()) {
    view_ = view_case(lab_, data, {[&](int row) { return device_case.output(row, 1); }}, focus);
    view_->launch = case_.launch;
  }
}

void CaseChecker::record(const std::string& case_name, Comparison comparison) {
  failures_.push_back({case_name, std::move(comparison), {}, case_number(), case_.launch});
  note_failure(FindingKind::WrongOutput);
}

void CaseChecker::note_failure(std::optional<FindingKind> kind) {
  case_.has_failed = true;
  if (!first_failed_launch_) first_failed_launch_ = case_.launch;
  if (kind) case_.result.add(*kind);
}

void CaseChecker::attempt(const std::string& case_name, const std::function<void()>& work) {
  if (!alive_) return;
  try {
    work();
  } catch (const RunnerFailure& failure) {
    alive_ = false;
    const std::vector<Finding>& findings = failure.outcome.findings;
    was_slow_to_fail_ = failure.outcome.verdict == Verdict::Timeout &&
                        std::none_of(findings.begin(), findings.end(), is_endless_loop);
    absorb(failure.outcome, case_name);
    note_failure(std::nullopt);
  }
}

void CaseChecker::absorb(const Outcome& outcome, const std::string& case_name) {
  for (Finding finding : outcome.findings) {
    finding.case_name = case_name;
    finding.case_launch = case_.launch;
    if (case_.numbered != nullptr) place_in_case(finding, *case_.numbered);
    note_failure(finding.kind);
    for (Finding& known : outcome_.findings) {
      if (finding.repeats(known)) known.keep_the_worse(finding);
    }
    if (!repeats(outcome_.findings, finding)) outcome_.add(std::move(finding));
  }
  if (outcome.problem) {
    outcome_.fail(outcome.verdict,
                  {outcome.problem->details, case_name, case_number(), case_.launch});
    note_failure(std::nullopt);
  }
  for (const Warning& warning : outcome.warnings) add_warning(outcome_.warnings, warning);
  outcome_.notes.insert(outcome_.notes.end(), outcome.notes.begin(), outcome.notes.end());
}

void CaseChecker::report(CheckResult& result) const {
  for (const Finding& finding : outcome_.findings) {
    if (!repeats(result.findings, finding)) result.add(finding);
  }
  if (!failures_.empty() && !result.mismatch) {
    const Mismatch& first = result.mismatch.emplace(failures_.front());
    const Mismatch& clearest = result.clearest_mismatch.emplace(
        *std::min_element(failures_.begin(), failures_.end(), is_clearer));
    finding::WrongOutput wrong = describe_first_wrong(first.comparison, first.case_name);
    if (!lab_.is_reduction) add_patterns(failures_, clearest, wrong);
    const SourceLine store = wrong_store_.value_or(SourceLine());
    Finding finding{FindingKind::WrongOutput, wrong, store.file, store.line};
    finding.case_name = first.case_name;
    finding.case_number = first.case_number;
    finding.case_launch = first.case_launch;
    result.add(std::move(finding));
  }
  if (view_) result.case_view = view_;
  if (outcome_.problem) result.fail(outcome_.verdict, *outcome_.problem);
  result.fails_only_when_repeated |= first_failed_launch_.value_or(1) > 1;
  if (result.printed.empty()) result.printed = runner_.printed();
  for (const Warning& warning : outcome_.warnings) add_warning(result.warnings, warning);
  result.notes.insert(result.notes.end(), outcome_.notes.begin(), outcome_.notes.end());
}

}  // namespace warplab
