// The findings of one launch, while it runs. runtime/messages.cpp turns them into Finding values.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "model/findings/finding.hpp"
#include "simulator/program/op.hpp"

namespace warplab::sim {

// A thread, at a line.
struct ThreadAtSite {
  Site site = 0;
  uint64_t block = 0;
  int thread = 0;
};

struct LaunchFinding {
  FindingKind kind;
  ThreadAtSite thread;
  FindingDetails details;
  std::optional<ThreadAtSite> other;
  std::optional<ArrayOffset> memory;
  uint64_t count = 0;
  Site excusable_load = 0;   // see Findings::excuse_load
  bool provisional = false;  // it counts only if something goes wrong later
};

// Keeps one finding per kind and line.
class Findings {
 public:
  // Counts it, and returns it to be described if it is the first of its kind at those lines.
  LaunchFinding* add(FindingKind kind, const ThreadAtSite& thread, Site other);

  // A plain load that only seeds an atomicCAS loop, or saves an atomicMax, may race with atomics.
  void excuse_load(Site site) { excused_loads_.insert(site); }

  // In the order found, without those that are only the consequence of another.
  std::vector<LaunchFinding> causes() const;

 private:
  std::vector<LaunchFinding> all_;
  std::map<std::tuple<FindingKind, Site, Site>, size_t> index_;
  std::set<Site> excused_loads_;
};

}  // namespace warplab::sim
