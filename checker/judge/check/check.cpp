#include "judge/check/check.hpp"

#include <algorithm>

#include "judge/check/on_gpu.hpp"
#include "judge/check/on_simulator.hpp"
#include "judge/check/sampling.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"
#include "judge/timing/rounds.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The GPU alone judges the output and whether a kernel ends.
bool is_for_the_gpu_to_say(const Finding& finding) {
  return finding.kind == FindingKind::WrongOutput || finding.kind == FindingKind::NoProgress;
}

void check_on_both(const Lab& lab, const Source& source, const CheckOptions& options,
                   CheckResult& result) {
  CheckResult simulated = result;
  if (options.backend != Backend::GpuAlone) check_on_simulator(lab, source, options, simulated);
  for (const Finding& finding : simulated.findings) {
    if (!is_for_the_gpu_to_say(finding)) result.add(finding);
  }
  result.notes = simulated.notes;
  result.targets = simulated.targets;
  result.targets_judged = simulated.targets_judged;
  result.counters_unreliable = simulated.counters_unreliable;
  result.explanations = simulated.explanations;
  result.estimated_for = simulated.estimated_for;
  check_on_gpu(lab, source, options, result);
  for (Finding& finding : result.findings) {
    const auto same = std::find_if(simulated.findings.begin(), simulated.findings.end(),
                                   [&](const Finding& other) { return finding.repeats(other); });
    if (same != simulated.findings.end())
      std::tie(finding.file, finding.line) = std::tie(same->file, same->line);
  }
  if (simulated.verdict != Verdict::Correct && result.verdict == Verdict::Correct) {
    result.notes.emplace_back(note::NotFullyChecked{simulated.problem});
  }
}

}  // namespace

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
  for (const Target& target : lab.targets) {
    result.targets.push_back({target.what, target.limit});
  }
  const bool no_gpu = options.backend == Backend::Best && !find_gpu().device;
  if (no_gpu || options.backend == Backend::Simulator) {
    if (no_gpu) result.notes.emplace_back(note::NoGpu{find_gpu().why_not});
    check_on_simulator(lab, source, options, result);
  } else {
    require_gpu("--on gpu");
    check_on_both(lab, source, options, result);
    if (!can_time_reference(lab)) result.notes.emplace_back(note::Simple::ReferenceForOtherCuda);
  }
  if (result.verdict == Verdict::Correct && result.speeds.empty() && !result.explanations.empty()) {
    options.progress("estimating the starter and the reference");
    result.speeds = estimated_speeds(lab, result.explanations, options.profile);
  }
  if (result.verdict != Verdict::Correct) {
    for (TargetResult& target : result.targets) target.value.reset();
    if (!options.explain_wrong) result.explanations.clear();
  }
  place_findings(result, source);
  return result;
}

}  // namespace warplab
