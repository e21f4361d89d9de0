#include "simulator/machine/findings.hpp"

#include <algorithm>

namespace warplab::sim {

LaunchFinding* Findings::add(FindingKind kind, const ThreadAtSite& thread, Site other) {
  const Site second = other != 0 ? other : thread.site;
  const auto [entry, added] = index_.try_emplace(
      {kind, std::min(thread.site, second), std::max(thread.site, second)}, all_.size());
  if (added) all_.push_back({kind, thread});
  LaunchFinding& finding = all_[entry->second];
  ++finding.count;
  return added ? &finding : nullptr;
}

std::vector<LaunchFinding> Findings::causes() const {
  const auto excused = [&](const LaunchFinding& finding) {
    return finding.excusable_load != 0 && excused_loads_.count(finding.excusable_load) > 0;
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
    if (!excused(finding) && std::none_of(all_.begin(), all_.end(), explained))
      kept.push_back(finding);
  }
  return kept;
}

}  // namespace warplab::sim
