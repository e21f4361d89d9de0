#include "simulator/checks/findings.hpp"

#include <algorithm>

namespace warplab::sim {

const char* name_of(Kind kind) {
  constexpr std::array kNames{"out-of-bounds",      "misaligned", "race",       "uninitialized",
                              "barrier-divergence", "warp-mask",  "no-progress"};
  return kNames.at(static_cast<size_t>(kind));
}

Finding* Findings::note(Kind kind, const Party& party, Site other) {
  const Site second = other != 0 ? other : party.site;
  const auto [entry, added] = index_.try_emplace(
      {kind, std::min(party.site, second), std::max(party.site, second)}, all_.size());
  if (added) all_.push_back({kind, party});
  Finding& finding = all_[entry->second];
  ++finding.count;
  return added ? &finding : nullptr;
}

std::vector<Finding> Findings::causes() const {
  const auto excused = [&](const Finding& finding) {
    return finding.excusable_load != 0 && excused_loads_.count(finding.excusable_load) > 0;
  };
  const auto explains = [&](const Finding& cause, const Finding& effect) {
    const bool disorder = effect.kind == Kind::Race || effect.kind == Kind::Uninitialized;
    if (cause.kind == Kind::BarrierDivergence || cause.kind == Kind::WarpMask) return disorder;
    // A read that runs ahead of its write finds nothing there.
    if (effect.kind != Kind::Uninitialized || excused(cause) || cause.array != effect.array)
      return false;
    return cause.kind == Kind::Race && (cause.party.site == effect.party.site ||
                                        cause.other.value_or(Party{}).site == effect.party.site);
  };
  std::vector<Finding> kept;
  for (const Finding& finding : all_) {
    const auto explained = [&](const Finding& other) { return explains(other, finding); };
    if (!excused(finding) && std::none_of(all_.begin(), all_.end(), explained))
      kept.push_back(finding);
  }
  return kept;
}

}  // namespace warplab::sim
