#include "simulator/machine/findings.hpp"

#include <algorithm>

namespace warplab::sim {

LaunchFinding& Findings::add(FindingKind kind, const ThreadAtSite& thread, Site other) {
  const Site second = other != 0 ? other : thread.site;
  const auto [entry, added] = index_.try_emplace(
      {kind, std::min(thread.site, second), std::max(thread.site, second)}, all_.size());
  if (added) all_.push_back({kind, thread});
  LaunchFinding& finding = all_[entry->second];
  ++finding.count;
  return finding;
}

// What kind of mistake a race is often shows only once all of the launch's races are known.
finding::Race::Reason Findings::reason_for(const LaunchFinding& race) const {
  using Reason = finding::Race::Reason;
  const auto& details = std::get<finding::Race>(race.details);
  const Site own = race.thread.site;
  const Site other = race.other.value_or(ThreadAtSite{}).site;
  if (details.reason != Reason::Unordered && details.reason != Reason::FlagWithoutFence &&
      details.reason != Reason::MissingGridBarrier)
    return details.reason;

  const Site store = details.type == AccessType::Read ? other : own;
  const bool in_rounds = details.reason == Reason::MissingGridBarrier && details.has_read;
  if (contended_stores_.count(store) > 0 && !(in_rounds && own != other)) {
    const bool is_read_too = std::any_of(all_.begin(), all_.end(), [&](const LaunchFinding& one) {
      const auto* its = std::get_if<finding::Race>(&one.details);
      return its != nullptr && its->has_read &&
             (one.thread.site == store || one.other.value_or(ThreadAtSite{}).site == store);
    });
    return is_read_too ? Reason::LostUpdate : Reason::SameCell;
  }
  return details.reason == Reason::Unordered && own == other ? Reason::InPlace : details.reason;
}

std::vector<LaunchFinding> Findings::causes() const {
  const auto excused = [&](const LaunchFinding& finding) {
    return (finding.excusable_load != 0 && excused_loads_.count(finding.excusable_load) > 0) ||
           flags_.count(finding.possible_flag) > 0;
  };
  const auto explains = [&](const LaunchFinding& cause, const LaunchFinding& effect) {
    const bool disorder =
        effect.kind == FindingKind::Race || effect.kind == FindingKind::Uninitialized;
    if (cause.kind == FindingKind::BarrierDivergence || cause.kind == FindingKind::WarpMask)
      return disorder;
    // A read that runs ahead of its write finds nothing there.
    const bool same_array =
        cause.memory && effect.memory && cause.memory->array == effect.memory->array;
    if (effect.kind != FindingKind::Uninitialized || excused(cause) || !same_array) return false;
    return cause.kind == FindingKind::Race &&
           (cause.thread.site == effect.thread.site ||
            cause.other.value_or(ThreadAtSite{}).site == effect.thread.site);
  };
  std::vector<LaunchFinding> kept;
  for (const LaunchFinding& finding : all_) {
    const auto explained = [&](const LaunchFinding& other) { return explains(other, finding); };
    if (excused(finding) || std::any_of(all_.begin(), all_.end(), explained)) continue;
    kept.push_back(finding);
    if (auto* race = std::get_if<finding::Race>(&kept.back().details))
      race->reason = reason_for(finding);
  }
  return kept;
}

}  // namespace warplab::sim
