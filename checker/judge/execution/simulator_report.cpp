#include "judge/execution/simulator_report.hpp"

#include <algorithm>

namespace warplab {
namespace {

void merge_finding(std::vector<Finding>& findings, Finding finding) {
  const auto same = std::find_if(findings.begin(), findings.end(),
                                 [&](const Finding& other) { return finding.repeats(other); });
  if (same != findings.end()) {
    same->count += finding.count;
  } else {
    findings.push_back(std::move(finding));
  }
}

}  // namespace

void SimulatorReport::add(SimulatorMessage message) {
  if (auto* finding = std::get_if<Finding>(&message)) merge_finding(findings, std::move(*finding));
  if (auto* maybe = std::get_if<ProvisionalFinding>(&message))
    merge_finding(provisional, std::move(maybe->finding));
  if (auto* feature = std::get_if<problem::Unsupported>(&message)) unsupported = *feature;
  if (auto* stop = std::get_if<problem::Stopped>(&message)) stopped = *stop;
  if (auto* skipped = std::get_if<note::DebugBuildNotRun>(&message)) notes.emplace_back(*skipped);
  if (auto* store = std::get_if<LastStore>(&message)) last_store = store->place;
  if (auto* launch = std::get_if<LaunchProfile>(&message)) launches.push_back(std::move(*launch));
  if (auto* sample = std::get_if<SampledLaunch>(&message)) samples.push_back(std::move(*sample));
}

void SimulatorReport::forget_hidden_files(const Confinement& sandbox) {
  const auto forget_if_hidden = [&](auto& place) {
    if (!sandbox.may_quote(place.file)) place.file.clear();
  };
  for (std::vector<Finding>* list : {&findings, &provisional}) {
    for (Finding& finding : *list) {
      forget_if_hidden(finding);
      if (finding.other) forget_if_hidden(*finding.other);
    }
  }
  if (last_store) forget_if_hidden(*last_store);
  for (LaunchProfile& launch : launches) {
    for (LineProfile& line : launch.lines) forget_if_hidden(line);
    for (DeletedLoad& load : launch.deleted_loads) forget_if_hidden(load);
  }
}

Outcome SimulatorReport::outcome() const {
  Outcome outcome;
  for (const Finding& finding : findings) outcome.add(finding);
  if (unsupported) outcome.fail(Verdict::Unsupported, {*unsupported});
  outcome.notes = notes;
  return outcome;
}

}  // namespace warplab
