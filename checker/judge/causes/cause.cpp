#include "judge/causes/cause.hpp"

#include <algorithm>
#include <map>

#include "judge/causes/agreement.hpp"
#include "judge/causes/what_if.hpp"

namespace warplab {
namespace {

constexpr double kAtFloor = 1.2;  // times the floor; the estimate cannot tell anything closer

// Launches of one kernel and shape, for which the first stands.
struct Group {
  const LaunchProfile* first = nullptr;
  double first_us = 0;
  double weight = 0;  // their time, over the first's
};

double own_floor_us(const LaunchProfile& launch, const DeviceProfile& device) {
  const Traffic used = used_bytes(launch);
  return floor_estimate_us(used.read, used.written, device);
}

std::vector<Group> group_launches(const Profiles& launches, const DeviceProfile& device) {
  std::map<std::tuple<std::string, std::array<uint32_t, 3>, std::array<uint32_t, 3>>, size_t>
      places;
  std::vector<Group> groups;
  for (const LaunchProfile& launch : launches) {
    if (launch.lines.empty()) continue;
    const size_t place =
        places.try_emplace({launch.kernel, launch.grid, launch.block}, groups.size()).first->second;
    const double time_us = estimate(launch, device).time_us;
    if (place == groups.size()) groups.push_back({&launch, time_us});
    groups[place].weight += launch.launches * time_us / groups[place].first_us;
  }
  return groups;
}

// Nothing if the rule does not apply to any launch.
std::optional<Cause> apply_rule(const CauseRule& rule, const std::vector<Group>& groups,
                                const Explanation& whole, const DeviceProfile& device,
                                double excess) {
  Cause cause;
  double saved_us = 0;
  double most_saved_us = -1;
  for (const Group& group : groups) {
    WhatIf what_if(*group.first, device, excess);
    rule.apply(what_if);
    if (what_if.blamed.empty()) continue;
    const double saved =
        group.weight * (what_if.before.time_us - estimate(what_if.launch, device).time_us);
    if (saved < 0) continue;
    saved_us += saved;
    std::stable_sort(what_if.blamed.begin(), what_if.blamed.end(),
                     [](const auto& a, const auto& b) { return a.weight > b.weight; });
    for (const WhatIf::BlamedLine& blamed : what_if.blamed)
      cause.other_lines.emplace_back(blamed.line->file, blamed.line->line);
    if (saved <= most_saved_us) continue;
    most_saved_us = saved;
    const WhatIf::BlamedLine& worst = what_if.blamed.front();
    cause = {rule.kind,        worst.details,    group.first->kernel,
             worst.line->file, worst.line->line, cause.other_lines};
    if (worst.sample != nullptr) cause.sample = *worst.sample;
  }
  if (cause.other_lines.empty()) return std::nullopt;
  std::vector<std::pair<std::string, int>>& others = cause.other_lines;
  std::sort(others.begin(), others.end());
  others.erase(std::unique(others.begin(), others.end()), others.end());
  others.erase(std::remove(others.begin(), others.end(), std::pair{cause.file, cause.line}),
               others.end());
  cause.speedup = std::max(
      1.0, whole.estimate.time_us / std::max(whole.estimate.time_us - saved_us, whole.floor_us));
  return cause;
}

std::vector<Cause> deleted_loads(const std::vector<Group>& groups) {
  std::vector<Cause> causes;
  for (const Group& group : groups) {
    for (const DeletedLoad& load : group.first->deleted_loads) {
      causes.push_back({CauseKind::DeletedLoads, cause::DeletedLoads{load.array},
                        group.first->kernel, load.file, load.line});
    }
  }
  return causes;
}

// Addresses with no pattern usually come from the data, so they are not a clear mistake.
bool may_be_unavoidable(const Cause& cause) {
  return cause.sample && !stride_of(*cause.sample).regular &&
         (cause.kind == CauseKind::Uncoalesced || cause.kind == CauseKind::BankConflicts);
}

void rank_causes(Explanation& whole, const std::vector<Group>& groups, const DeviceProfile& device,
                 double excess) {
  std::vector<std::pair<Cause, CauseRule::Shown>> found;
  for (const std::vector<CauseRule>& rules :
       {global_memory_rules(), on_chip_rules(), execution_rules()}) {
    for (const CauseRule& rule : rules) {
      if (std::optional<Cause> cause = apply_rule(rule, groups, whole, device, excess))
        found.emplace_back(std::move(*cause), rule.shown);
    }
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.first.speedup > b.first.speedup; });
  for (const auto& [cause, shown] : found) {
    const bool always_shown = shown == CauseRule::Shown::Always && !may_be_unavoidable(cause);
    if (always_shown || (cause.speedup >= kWorthFixing && whole.causes.size() < kCausesShown))
      offer_cause(whole, cause);
  }
}

}  // namespace

const char* name_of(CauseKind kind) {
  constexpr std::array kNames{
      "uncoalesced",   "narrow-accesses",  "repeated-loads",    "extra-passes",
      "point-fetches", "texture-rate",     "atomics",           "bank-conflicts",
      "shared-loads",  "costly-tile",      "constant-replays",  "local-memory",
      "instructions",  "double-precision", "division",          "idle-lanes",
      "barriers",      "idle-blocks",      "small-blocks",      "low-occupancy",
      "serial-loads",  "deleted-loads",    "unused-bytes",      "spills",
      "tail-wave",     "imbalance",        "block-chain",       "small-launches",
      "small-copies",  "pageable-copies",  "serialized-streams"};
  return kNames.at(static_cast<size_t>(kind));
}

void add_further_causes(Explanation& headline, const Explanation& other) {
  for (Cause cause : other.causes) {
    const auto has_it = [&](const std::vector<Cause>& causes) {
      return std::any_of(causes.begin(), causes.end(),
                         [&](const Cause& told) { return told.kind == cause.kind; });
    };
    if (headline.at_floor || cause.speedup < kWorthFixing || has_it(headline.causes) ||
        has_it(headline.minor_causes))
      continue;
    cause.benchmark = other.benchmark;
    offer_cause(headline, cause);
  }
}

Explanation explain(Profiles launches, const DeviceProfile& device, const Traffic* job) {
  Explanation whole{"", std::move(launches)};
  if (whole.launches.empty()) return whole;
  whole.estimate = estimate(whole.launches, device);
  double bytes = 0;
  whole.floor_us = device.launch_us - device.next_launch_us;
  for (const LaunchProfile& launch : whole.launches) {
    bytes += launch.launches * (launch.dram_read_bytes + launch.dram_write_bytes);
    whole.floor_us +=
        launch.launches * (own_floor_us(launch, device) - device.launch_us + device.next_launch_us);
  }
  if (job != nullptr)
    whole.floor_us = std::max(job->least_us, floor_estimate_us(job->read, job->written, device));

  const std::vector<Group> groups = group_launches(whole.launches, device);
  whole.deleted_loads = deleted_loads(groups);
  // A program's test data is often too small to take any time, and its faults matter all the same.
  const bool tiny = job == nullptr && whole.estimate.binding() == Limit::Launch;
  whole.at_floor = whole.estimate.time_us <= kAtFloor * whole.floor_us && !tiny;
  const bool has_passes = job != nullptr && whole.launches.size() > 1;
  // Where copies are the bottleneck, the kernels can hide behind them, so their faults cost
  // nothing.
  if (!whole.at_floor && whole.estimate.binding() != Limit::Copies)
    rank_causes(whole, groups, device, has_passes ? bytes / (job->read + job->written) : 1);
  return whole;
}

}  // namespace warplab
