#include "simulator/observers/races/barrier_review.hpp"

#include <algorithm>
#include <variant>
#include <vector>

namespace warplab::sim {
namespace {

using Attempt = finding::Race::Attempt;

Attempt attempt_of(const Op& op) {
  if (op.flow == Flow::Barrier) return Attempt::BarrierNotPassed;
  if (op.flow == Flow::Collective && op.unit == Unit::Control) return Attempt::WarpBarrier;
  return op.form == Form::Fence ? Attempt::Fence : Attempt::None;
}

}  // namespace

void BarrierReview::start_block() {
  last_barrier_.reset();
  exited_.reset();
  races_.clear();
}

bool BarrierReview::is_above(Site upper, Site lower) const {
  const std::vector<SourceLine>& sites = block_.program().sites;
  return upper != 0 && sites[upper].file == sites[lower].file &&
         sites[upper].line < sites[lower].line;
}

bool BarrierReview::has_exited(int thread) const {
  return !has_lane(block_.warps()[thread / kLanes].alive(), thread % kLanes);
}

void BarrierReview::note_barrier() {
  const Warp* waiting = nullptr;
  uint64_t living = 0;
  for (const Warp& warp : block_.warps()) {
    if (waiting == nullptr && warp.alive() != 0) waiting = &warp;
    living += lane_count(warp.alive());
  }
  if (waiting == nullptr) return;
  last_barrier_ = waiting->paths()[0].pc;
  if (living < block_.shape().block.count()) {
    const Site barrier = waiting->site_of(waiting->paths()[0]);
    for (int thread = 0; !exited_; ++thread) {
      if (has_exited(thread)) exited_ = ThreadAtSite{barrier, block_.index(), thread};
    }
    report_if_skipped(*waiting, barrier);
  }
  races_.clear();
}

void BarrierReview::report_if_skipped(const Warp& waiting, Site barrier) {
  if (races_.empty()) return;
  // Once threads have waited at different barriers, they are out of step at the later ones too.
  for (const LaunchFinding& finding : block_.launch().findings().so_far()) {
    const auto* mistake = std::get_if<finding::Simple>(&finding.details);
    if (mistake != nullptr && *mistake == finding::Simple::DifferentBarriers) return;
  }
  for (const auto& [lines, racing] : races_) {
    const auto [upper, lower] = lines;
    if (is_above(barrier, upper) || !is_above(barrier, lower)) continue;
    for (int thread = 0; thread < static_cast<int>(kMostThreads); ++thread) {
      if (!racing.at_later_line[thread] || !has_exited(thread)) continue;
      const ThreadAtSite skipper{lower, block_.index(), thread};
      const std::optional<ArrayOffset>& memory = racing.memory;
      block_.report(waiting, first_lane(waiting.paths()[0].lanes), FindingKind::BarrierDivergence,
                    barrier, [&](LaunchFinding& finding) {
                      finding.details = finding::Simple::BarrierSkipped;
                      finding.other = skipper;
                      finding.memory = memory;
                    });
      return;
    }
  }
}

void BarrierReview::end_block() {
  // Any finding makes a launch run again in order, so a parallel run has none.
  if (!exited_ || block_.launch().parallel()) return;
  for (LaunchFinding& finding : block_.launch().findings().so_far()) {
    const auto* value = std::get_if<finding::Uninitialized>(&finding.details);
    if (value != nullptr && value->source == finding::Uninitialized::Source::Shared &&
        finding.thread.block == block_.index() && is_above(exited_->site, finding.thread.site))
      finding.other = exited_;
  }
}

void BarrierReview::note_race(const ThreadAtSite& one, const ThreadAtSite& other,
                              const std::optional<ArrayOffset>& memory) {
  const bool is_in_order = is_above(one.site, other.site);
  const ThreadAtSite& upper = is_in_order ? one : other;
  const ThreadAtSite& lower = is_in_order ? other : one;
  RacingThreads& racing = races_[{upper.site, lower.site}];
  racing.at_later_line.set(lower.thread);
  if (!racing.memory) racing.memory = memory;
}

// For a race within one line: a barrier that comes after its store, and before it runs again.
void BarrierReview::find_attempt_after(Site site, finding::Race& race) const {
  const std::vector<Op>& ops = block_.program().ops;
  const auto store = std::find_if(ops.begin(), ops.end(), [&](const Op& op) {
    return op.site == site && op.form == Form::Store && op.space != Space::Local;
  });
  for (auto op = store; op != ops.end(); ++op) {
    const bool loops = op->flow == Flow::Branch && op->target <= store - ops.begin();
    if (loops || (op->site == site && op->form == Form::Load)) return;
    const Attempt attempt = attempt_of(*op);
    if (attempt == Attempt::None || attempt == Attempt::Fence) continue;
    race.attempt = op->flow == Flow::Barrier ? Attempt::BarrierPassed : attempt;
    race.attempt_line = block_.program().sites[op->site].line;
    return;
  }
}

void BarrierReview::find_attempt(Site one, Site other, finding::Race& race) const {
  if (one == other) {
    find_attempt_after(one, race);
    return;
  }
  const Site upper = is_above(one, other) ? one : other;
  const Site lower = upper == one ? other : one;
  const std::vector<Op>& ops = block_.program().ops;
  const auto first =
      std::find_if(ops.begin(), ops.end(), [&](const Op& op) { return op.site == upper; });
  const auto last =
      std::find_if(ops.rbegin(), ops.rend(), [&](const Op& op) { return op.site == lower; });
  // The call must be between the two in the code too, since either line may be in another function.
  for (auto op = first; op < last.base(); ++op) {
    const Attempt attempt =
        last_barrier_ == op - ops.begin() ? Attempt::BarrierPassed : attempt_of(*op);
    const bool says_more = race.attempt == Attempt::None || attempt < race.attempt;
    if (attempt == Attempt::None || !says_more || !is_above(upper, op->site) ||
        !is_above(op->site, lower))
      continue;
    race.attempt = attempt;
    race.attempt_line = block_.program().sites[op->site].line;
  }
}

}  // namespace warplab::sim
