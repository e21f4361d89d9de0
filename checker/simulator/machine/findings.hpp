// The findings of one launch, while it runs. host/messages.cpp turns them into Finding values.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_set>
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
  Site excusable_load = 0;     // see Findings::excuse_load
  uint64_t possible_flag = 0;  // see Findings::note_flag
  bool provisional = false;    // it counts only if something goes wrong later
};

// Keeps one finding per kind and line.
class Findings {
 public:
  // Counts it. If that makes the count 1, the caller must describe it.
  LaunchFinding& add(FindingKind kind, const ThreadAtSite& thread, Site other);

  // A volatile store may race with other stores to a word that some thread waits on.
  void note_flag(uint64_t address) { flags_.insert(address); }
  // That line stores to cells that other threads store to as well, with nothing to order them.
  void note_contended_store(Site site) { contended_stores_.insert(site); }
  // A plain load that only seeds an atomicCAS loop may race with atomics.
  void excuse_load(Site site) { excused_loads_.insert(site); }

  // For an observer that learns more about a finding after it was made.
  std::vector<LaunchFinding>& so_far() { return all_; }

  // In the order found, without those that are only the consequence of another.
  std::vector<LaunchFinding> causes() const;

 private:
  finding::Race::Reason reason_for(const LaunchFinding& race) const;

  std::vector<LaunchFinding> all_;
  std::unordered_set<uint64_t> flags_;
  std::set<Site> contended_stores_;
  std::map<std::tuple<FindingKind, Site, Site>, size_t> index_;
  std::set<Site> excused_loads_;
};

}  // namespace warplab::sim
