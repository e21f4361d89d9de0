#include "judge/execution/simulator_report.hpp"

#include <algorithm>

namespace warplab {
namespace {

void merge_finding(std::vector<Finding>& findings, Finding finding) {
  const auto same = std::find_if(findings.begin(), findings.end(),
                                 [&](const Finding& other) { return finding.repeats(other); });
  if (same != findings.end()) {
    same->count += finding.count;
    same->keep_the_worse(finding);
  } else {
    findings.push_back(std::move(finding));
  }
}

// The simulator sends its sums in several parts.
template <class Item, class Same>
void add_or_absorb(std::vector<Item>& items, Item added, Same same) {
  for (auto item = items.rbegin(); added.summed && item != items.rend() && item->summed; ++item) {
    if (!same(*item, added)) continue;
    item->absorb(added);
    return;
  }
  items.push_back(std::move(added));
}

}  // namespace

void SimulatorReport::add(SimulatorMessage message) {
  if (auto* warning = std::get_if<Warning>(&message)) add_warning(warnings, *warning);
  if (auto* entry = std::get_if<TimelineEntry>(&message))
    add_or_absorb(timeline, std::move(*entry),
                  [](const auto& a, const auto& b) { return a.has_same_source(b); });
  if (auto* so_far = std::get_if<EarlyFinding>(&message))
    early.push_back(std::move(so_far->finding));
  if (auto* latest = std::get_if<RunProgress>(&message)) {
    progress = *latest;
    early.clear();  // those that still hold follow it
  }
  if (auto* finding = std::get_if<Finding>(&message)) merge_finding(findings, std::move(*finding));
  if (auto* maybe = std::get_if<ProvisionalFinding>(&message))
    merge_finding(provisional, std::move(maybe->finding));
  if (auto* feature = std::get_if<problem::Unsupported>(&message)) unsupported = *feature;
  if (auto* stop = std::get_if<problem::Stopped>(&message)) stopped = *stop;
  if (auto* skipped = std::get_if<note::DebugBuildNotRun>(&message)) notes.emplace_back(*skipped);
  if (auto* store = std::get_if<LastStore>(&message)) last_store = store->place;
  if (auto* launch = std::get_if<LaunchProfile>(&message))
    add_or_absorb(launches, std::move(*launch),
                  [](const auto& a, const auto& b) { return a.kernel == b.kernel; });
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
  for (Warning& warning : warnings) forget_if_hidden(warning.place);
  for (TimelineEntry& entry : timeline) forget_if_hidden(entry.place);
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
  outcome.warnings = warnings;
  return outcome;
}

}  // namespace warplab
