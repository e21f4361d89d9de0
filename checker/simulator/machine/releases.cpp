#include "simulator/machine/releases.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

bool includes(const Releases::Past& past, const Moment& moment) {
  if (past.block != moment.block) return false;
  if (moment.time < past.block_time) return true;
  if (moment.thread / kLanes != past.warp) return false;
  return moment.time < (has_lane(past.lanes, moment.thread % kLanes) ? past.time : past.warp_time);
}

}  // namespace

Releases::Id Releases::add(const Past& past, Id parent) {
  nodes_.push_back({past, {parent, 0}});
  return static_cast<Id>(nodes_.size() - 1);
}

Releases::Id Releases::join(Id first, Id second) {
  const auto [older, newer] = std::minmax(first, second);
  const Node& node = nodes_[newer];
  const bool same_chain = node.chain != 0 && node.chain == nodes_[older].chain;
  if (older == 0 || older == newer || same_chain || node.parents[0] == older ||
      node.parents[1] == older)
    return newer;
  nodes_.push_back({{}, {newer, older}});
  return static_cast<Id>(nodes_.size() - 1);
}

Releases::Id Releases::extend(Id location, Id fenced, uint32_t block) {
  if (location != 0 && nodes_[location].parents[0] == fenced) return location;
  const auto id = static_cast<Id>(nodes_.size());
  nodes_.push_back({{block}, {fenced, location}, location != 0 ? nodes_[location].chain : id});
  return id;
}

void Releases::publish(uint64_t address, Id fenced, uint32_t block) {
  Id& location = global_locations_[address];
  GridBarrier& barrier = grid_barrier_;
  if (address != barrier.counter) {
    location = extend(location, fenced, block);
    return;
  }
  barrier.arrived = extend(barrier.arrived, fenced, block);
  if (++barrier.arrivals % barrier.blocks == 0) location = barrier.arrived;
}

Releases::Id Releases::published_at(uint64_t address) const {
  if (global_locations_.empty()) return 0;
  const auto found = global_locations_.find(address);
  return found != global_locations_.end() ? found->second : 0;
}

void Releases::set_grid_barrier(uint64_t workspace, uint64_t blocks) {
  constexpr uint64_t kCounterOffset = 4;  // as cooperative_groups lays out its workspace
  grid_barrier_ = {workspace + kCounterOffset, blocks};
}

// Adds the root's ancestors to those gathered. True if the previous root is among them.
bool Releases::gather(Id root) {
  bool met_previous = false;
  for (std::vector<Id> work{root}; !work.empty();) {
    const Id id = work.back();
    work.pop_back();
    met_previous |= id == gathered_root_;
    if (id == 0 || !gathered_.insert(id).second) continue;
    if (nodes_[id].past.time > 0) gathered_by_block_[nodes_[id].past.block].push_back(id);
    work.insert(work.end(), nodes_[id].parents.begin(), nodes_[id].parents.end());
  }
  gathered_root_ = root;
  return met_previous;
}

bool Releases::covers(Id known, const Moment& moment) {
  // The answer is nearly always close by: the lock's last holder, or the block next door.
  constexpr size_t kNearby = 48;
  std::array<Id, kNearby + 2> queue{known};
  size_t end = 1;
  size_t next = 0;
  for (; next < end && end < kNearby; ++next) {
    const Node& node = nodes_[queue[next]];
    if (includes(node.past, moment)) return true;
    for (const Id parent : node.parents) {
      if (parent != 0) queue[end++] = parent;
    }
  }
  if (next == end) return false;

  if (known != gathered_root_ && !gather(known)) {
    gathered_ = {};
    gathered_by_block_ = {};
    gather(known);
  }
  const std::vector<Id>& candidates = gathered_by_block_[moment.block];
  return std::any_of(candidates.rbegin(), candidates.rend(),
                     [&](Id id) { return includes(nodes_[id].past, moment); });
}

}  // namespace warplab::sim
