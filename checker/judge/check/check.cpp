#include "judge/check/check.hpp"

#include <algorithm>

#include "judge/cases/case_list.hpp"
#include "judge/check/baseline_estimates.hpp"
#include "judge/check/on_gpu.hpp"
#include "judge/check/on_simulator.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"
#include "judge/timing/rounds.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The GPU has the last word on the output of the cases that it runs, and on whether a kernel ends.
bool is_for_the_gpu_to_say(FindingKind kind) {
  return kind == FindingKind::WrongOutput || kind == FindingKind::NoProgress;
}

void merge_case_results(const CheckResult& simulated, CheckResult& on_gpu) {
  std::vector<CaseResult>& results = on_gpu.case_results;
  for (const CaseResult& own : simulated.case_results) {
    const auto same = std::find_if(results.begin(), results.end(),
                                   [&](const CaseResult& one) { return one.number == own.number; });
    if (same == results.end()) {
      if (own.passed || on_gpu.verdict != Verdict::Correct) results.push_back(own);
      continue;
    }
    for (const FindingKind kind : own.findings) {
      if (is_for_the_gpu_to_say(kind)) continue;
      const bool first_launch_passed = same->passed || same->fails_only_when_repeated;
      same->fails_only_when_repeated = first_launch_passed && own.fails_only_when_repeated;
      same->passed = false;
      same->add(kind);
    }
  }
  if (!on_gpu.case_view) on_gpu.case_view = simulated.case_view;
}

void check_on_both(const Lab& lab, const Source& source, const NumberedCases& cases,
                   const CheckOptions& options, CheckResult& result) {
  CheckResult simulated = result;
  if (options.backend != Backend::GpuAlone)
    check_on_simulator(lab, source, cases, options, simulated);
  for (const Finding& finding : simulated.findings) {
    if (!is_for_the_gpu_to_say(finding.kind)) result.add(finding);
  }
  result.notes = simulated.notes;
  result.warnings = simulated.warnings;
  result.targets = simulated.targets;
  result.targets_judged = simulated.targets_judged;
  result.counted = simulated.counted;
  result.counters_unreliable = simulated.counters_unreliable;
  result.explanations = simulated.explanations;
  result.estimated_for = simulated.estimated_for;
  check_on_gpu(lab, source, cases, options, result);
  add_what_the_gpu_missed(simulated, result);
  merge_case_results(simulated, result);
  if (simulated.verdict != Verdict::Correct && result.verdict == Verdict::Correct)
    result.notes.emplace_back(note::NotFullyChecked{simulated.problem});
}

// Fills in the speedup that `complete` depends on, and the estimated speeds if none were measured.
void compare_with_baselines(const Lab& lab, const CheckOptions& options, CheckResult& result) {
  const bool needs_speeds = options.timed && result.speeds.empty() && !result.explanations.empty();
  const bool may_be_complete = !result.targets.empty() && result.meets_every_target();
  if ((!options.timed && !may_be_complete) || estimated_cases(lab).empty()) return;
  options.progress("estimating the starter and the reference");
  const Baselines baselines = sample_baselines(lab);
  for (size_t i = 0; i < result.explanations.size(); ++i) {
    result.explanations[i].starter = baselines.starter.at(i);
    result.explanations[i].reference = baselines.reference.at(i);
  }
  const auto speedup = [&](const Profiles& launches) {
    return estimate(baselines.starter[0], h100_profile()).time_us /
           estimate(launches, h100_profile()).time_us;
  };
  // In a lab whose reference gains little, a kernel need only come near the reference.
  if (may_be_complete)
    result.speedup_needed = std::min(lab.least_speedup, 0.9 * speedup(baselines.reference[0]));
  if (!result.explanations.empty()) {
    result.speedup_for_targets = speedup(result.explanations[0].launches);
  } else if (!result.speeds.empty()) {
    result.speedup_for_targets = result.speeds[0].speedup_vs_starter;
  }

  constexpr double kMostOverEstimate = 2.5;
  if (!result.speeds.empty() &&
      result.speeds[0].speedup_vs_starter > kMostOverEstimate * result.speedup_for_targets)
    result.speeds[0].notes.emplace_back(note::Simple::FasterThanEstimate);
  if (needs_speeds)
    result.speeds = estimated_speeds(lab, result.explanations, baselines, options.profile);
}

}  // namespace

void add_what_the_gpu_missed(const CheckResult& simulated, CheckResult& on_gpu) {
  const bool was_correct = on_gpu.verdict == Verdict::Correct;
  for (const Finding& finding : simulated.findings) {
    const auto same = std::find_if(on_gpu.findings.begin(), on_gpu.findings.end(),
                                   [&](const Finding& other) { return other.repeats(finding); });
    const bool endless = finding.kind == FindingKind::NoProgress;
    if (same != on_gpu.findings.end()) {
      // The GPU knows no lines, and of an endless kernel only that it did not end.
      std::tie(same->file, same->line) = std::tie(finding.file, finding.line);
      if (endless) *same = finding;
    } else if (endless ? on_gpu.verdict == Verdict::Timeout
                       : was_correct && simulated.fails_only_when_large) {
      on_gpu.add(finding);
      on_gpu.mismatch = simulated.mismatch;
      on_gpu.clearest_mismatch = simulated.clearest_mismatch;
    }
  }
}

void place_findings(CheckResult& result, const Source& source) {
  for (Finding& finding : result.findings) {
    if (!finding.file.empty()) continue;
    finding.file = result.file;
    finding.line = launch_line(source);
  }
}

CheckResult check(const Lab& lab, const Source& source, const CheckOptions& options) {
  CheckResult result;
  result.lab = lab.name;
  result.file = source.path.string();
  result.source_hash = content_hash(source.text);
  result.seed = options.seed;
  result.only_case = options.only_case;
  for (const Target& target : lab.targets) {
    const std::string by_position = "target-" + std::to_string(result.targets.size() + 1);
    result.targets.push_back(
        {target.what, target.limit, std::nullopt, target.id.empty() ? by_position : target.id});
  }
  NumberedCases cases = numbered_cases(lab, options.seed, options.rounds, options.sizes);
  if (options.only_case) cases = {find_case(lab, cases, *options.only_case)};
  const bool no_gpu = options.backend == Backend::Best && !find_gpu().device;
  if (no_gpu || options.backend == Backend::Simulator) {
    if (no_gpu) result.notes.emplace_back(note::NoGpu{find_gpu().why_not});
    check_on_simulator(lab, source, cases, options, result);
  } else {
    require_gpu("--on gpu");
    check_on_both(lab, source, cases, options, result);
    if (!can_time_reference(lab)) result.notes.emplace_back(note::Simple::ReferenceForOtherCuda);
  }
  std::sort(result.case_results.begin(), result.case_results.end(),
            [](const CaseResult& a, const CaseResult& b) { return a.number < b.number; });
  result.cases = static_cast<int>(result.case_results.size());

  if (result.verdict == Verdict::Correct && !options.only_case)
    compare_with_baselines(lab, options, result);
  if (!options.timed) result.explanations.clear();
  if (result.verdict != Verdict::Correct) {
    result.speeds.clear();
    for (TargetResult& target : result.targets) {
      if (!options.every_case) target.value.reset();
    }
    if (!options.explain_wrong) result.explanations.clear();
  }
  place_findings(result, source);
  return result;
}

}  // namespace warplab
