#include "simulator/machine/block.hpp"

#include <fmt/format.h>

namespace warplab::sim {
namespace {

using Stop = Warp::Stop;

constexpr uint64_t kWorkBetweenChecks = 1 << 16;

}  // namespace

Block::Block(Launch& launch)
    : launch_(launch),
      shared_(program().dynamic_shared_offset + shape().dynamic_shared),
      shared_written_(shared_.size()),
      undo_log_(launch.undo_log()),
      ordering_(launch.releases(), static_cast<int>(shape().block.count())),
      op_count_steps_(program().ops.size() + 1) {
  for (const SharedArray& array : program().shared_arrays) {
    const uint32_t offset = array.span.offset;
    Region region{Region::Kind::Shared, shared_address(shared_arrays_.size(), offset),
                  array.dynamic ? shape().dynamic_shared : array.span.size, shared_.data() + offset,
                  shared_written_.data() + offset};
    region.shared_offset = offset;
    region.name = array.name;
    shared_arrays_.push_back(region);
  }

  warps_.reserve(round_up(shape().block.count(), kLanes) / kLanes);  // they must not move
  for (uint64_t thread = 0; thread < shape().block.count(); thread += kLanes) {
    warps_.emplace_back(*this, static_cast<int>(warps_.size()));
  }
  observers_ = launch.make_observers(*this);
  for (const std::unique_ptr<Observer>& observer : observers_) {
    if (observer->watches(Space::Global)) watchers_[0].push_back(observer.get());
    if (observer->watches(Space::Shared)) watchers_[1].push_back(observer.get());
  }
}

void Block::start(uint64_t index) {
  index_ = index;
  coordinates_ = shape().grid.at(index);
  std::fill(shared_.begin(), shared_.end(), 0);
  std::fill(shared_written_.begin(), shared_written_.end(), 0);
  std::fill_n(shared_arrays_[kReservedSharedArray].written, kReservedSharedSize, 1);
  for (Region& array : shared_arrays_) array.all_written = false;
  if (!shared_origins_.empty()) shared_origins_.clear();
  barriers_passed_ = 0;
  barriers_ = {};
  work_ = work_at_progress_ = 0;
  watches_loops_ = false;
  next_progress_check_ = kWorkBetweenChecks;
  ordering_.start_block(index);
  notify(&Observer::on_block_start);
  for (Warp& warp : warps_) warp.start();
  living_ = kAllLanes >> (kLanes - warps_.size());
  at_barrier_ = 0;
}

bool Block::run() {
  constexpr int kIdleRounds = 2;  // before other blocks get to run
  has_ended_its_turn_ = false;
  for (int idle = 0; idle < kIdleRounds && !has_ended_its_turn_;) {
    bool moved = false;
    for_lanes(living_ & ~at_barrier_, [&](int i) {
      Warp& warp = warps_[i];
      const Mask alive = warp.alive();
      const Stop stop = warp.run();
      moved |= stop != Stop::Spinning || warp.alive() != alive;
      if (stop == Stop::AtBarrier) at_barrier_ |= lane_bit(i);
      if (stop != Stop::Exited) return;
      living_ &= ~lane_bit(i);
      note_progress();
    });
    if (living_ == 0) {
      notify(&Observer::on_block_end);
      return true;
    }
    if (release_barriers()) {
      moved = true;
      has_ended_its_turn_ = launch_.blocks_take_turns();
    } else if (at_barrier_ == living_) {
      check_same_barrier(kAllLanes, true);
      throw Fault{Fault::Endless};
    }
    idle = moved ? 0 : idle + 1;
  }
  return false;
}

Region* Block::global_region(uint64_t address, uint64_t bytes) {
  for (Region* region : recent_regions_) {
    if (region != nullptr && region->holds(address, bytes) && !region->freed) return region;
  }
  Region& parameters = launch_.parameters();
  Region* region =
      parameters.holds(address, bytes) ? &parameters : launch_.memory().find(address, bytes);
  return recent_regions_[next_recent_++ % recent_regions_.size()] = region;
}

void Block::check_progress(Warp& warp, const Op& op) {
  next_progress_check_ = work_ + kWorkBetweenChecks;
  if (work_ > launch_.options().block_budget) throw Fault{Fault::OverBudget};
  launch_.stop_if_abandoned();
  if (launch_.device().on_progress) launch_.device().on_progress(launch_, index_);
  const auto stop = [&](finding::Simple why) {
    report(warp, first_lane(warp.active()), FindingKind::NoProgress, warp.site_of(op),
           [&](LaunchFinding& finding) { finding.details = why; });
    throw Fault{Fault::Endless};
  };
  if (launch_.is_past_work_limit(work_)) stop(finding::Simple::TooManySteps);

  // The loops are watched for the last quarter of the time that a block may go without progress.
  constexpr double kLongestLoop = 400;  // in such quarters
  const double stalled = launch_.share_of_stall_limit(work_ - work_at_progress_);
  const bool watch = stalled >= 0.75;
  if (std::exchange(watches_loops_, watch) != watch) {
    for (Warp& each : warps_) watch ? each.loop_watch().start() : each.loop_watch().reset();
  }
  if (stalled < 1) return;
  const auto will_end = [](Warp& each) {
    return each.loop_watch().finds_an_end_within(kLongestLoop);
  };
  if (program().debug || std::none_of(warps_.begin(), warps_.end(), will_end))
    stop(finding::Simple::EndlessLoop);
  note_progress();
}

}  // namespace warplab::sim
