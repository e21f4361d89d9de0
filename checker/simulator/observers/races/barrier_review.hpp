// Works out what a kernel's barriers have to do with its races, so that the advice can name a
// barrier that some threads skip, and does not ask for one that is there already.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <utility>

#include "simulator/machine/block.hpp"

namespace warplab::sim {

class BarrierReview {
 public:
  explicit BarrierReview(Block& block) : block_(block) {}

  void start_block();
  // While the threads still wait at the barrier. It reports the barrier if a thread has raced with
  // them from the far side of it, and exited.
  void note_barrier();
  // Tells the block's reads of unwritten shared memory of a thread that exited before a barrier.
  void end_block();

  // For each race between two threads of this block.
  void note_race(const ThreadAtSite& one, const ThreadAtSite& other,
                 const std::optional<ArrayOffset>& memory);

  // Fills in the race's `attempt` and `attempt_line`.
  void find_attempt(Site one, Site other, finding::Race& race) const;

 private:
  static constexpr size_t kMostThreads = 1024;

  struct RacingThreads {
    std::bitset<kMostThreads> at_later_line;
    std::optional<ArrayOffset> memory;
  };

  bool is_above(Site upper, Site lower) const;
  bool has_exited(int thread) const;
  void report_if_skipped(const Warp& waiting, Site barrier);
  void find_attempt_after(Site site, finding::Race& race) const;

  Block& block_;
  std::optional<uint32_t> last_barrier_;  // its op
  std::optional<ThreadAtSite> exited_;    // a thread, and the first barrier that it did not reach
  std::map<std::pair<Site, Site>, RacingThreads> races_;  // since that barrier; upper line first
};

}  // namespace warplab::sim
