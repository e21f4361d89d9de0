#include <algorithm>
#include <set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

using Blocks = std::vector<int>;

// Finds the loops among some blocks as their strongly connected components (Tarjan's method), with
// the edges into `header` ignored. They come out in an order in which every edge goes forward.
class Components {
 public:
  Components(const std::vector<BasicBlock>& graph, const Blocks& members, int header)
      : graph_(graph), header_(header) {
    for (const int block : members) nodes_[block];
    search(header);
    std::reverse(found_.begin(), found_.end());
  }

  // Each begins with the block through which it was entered.
  const std::vector<Blocks>& in_order() const { return found_; }

 private:
  struct Node {
    int number = 0;
    int lowest = 0;
    bool placed = false;
  };

  void search(int start) {
    std::vector<std::pair<int, size_t>> path;  // a block, and how many successors are done
    const auto enter = [&](int block) {
      nodes_[block].number = nodes_[block].lowest = ++count_;
      open_.push_back(block);
      path.emplace_back(block, 0);
    };
    for (enter(start); !path.empty();) {
      const int block = path.back().first;
      const std::vector<int>& successors = graph_[block].successors;
      if (path.back().second == successors.size()) {
        path.pop_back();
        leave(block, path.empty() ? block : path.back().first);
        continue;
      }
      const int next = successors[path.back().second++];
      const auto found = nodes_.find(next);
      if (found == nodes_.end() || next == header_ || found->second.placed) continue;
      if (found->second.number == 0) {
        enter(next);
      } else {
        nodes_[block].lowest = std::min(nodes_[block].lowest, found->second.number);
      }
    }
  }

  void leave(int block, int parent) {
    const Node node = nodes_[block];
    nodes_[parent].lowest = std::min(nodes_[parent].lowest, node.lowest);
    if (node.lowest != node.number) return;
    const auto first = std::find(open_.rbegin(), open_.rend(), block).base() - 1;
    for (const int member : found_.emplace_back(first, open_.end())) nodes_[member].placed = true;
    open_.erase(first, open_.end());
  }

  const std::vector<BasicBlock>& graph_;
  int header_;
  std::map<int, Node> nodes_;
  Blocks open_;
  int count_ = 0;
  std::vector<Blocks> found_;
};

class Layout {
 public:
  explicit Layout(const std::vector<Op>& ops) : ops_(ops), graph_(find_blocks(ops)) {
    Blocks all(graph_.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<int>(i);
    place(all);
  }

  std::vector<Op> emit() const {
    std::vector<Op> result;
    std::vector<uint32_t> starts;
    for (size_t i = 0; i < order_.size(); ++i) {
      starts.push_back(static_cast<uint32_t>(result.size()));
      const Item& item = order_[i];
      if (item.closes_loop) {
        result.push_back(jump(position_.at(item.block), ops_[graph_[item.block].begin].site));
        continue;
      }
      const BasicBlock& block = graph_[item.block];
      result.insert(result.end(), ops_.begin() + block.begin, ops_.begin() + block.end);
      const Op last = result.back();
      if (last.flow == Flow::Branch)
        result.back().target = destination(i, block.successors.front());
      if (!falls_through(last)) continue;
      const uint32_t next = destination(i, block.successors.back());
      if (next != i + 1) result.push_back(jump(next, last.site));
    }
    for (Op& op : result) {
      if (op.flow == Flow::Branch) op.target = starts[op.target];
    }
    return result;
  }

 private:
  // A block, or the jump back to it that ends its loop.
  struct Item {
    int block;
    bool closes_loop;
  };

  static Op jump(uint32_t target, Site site) {
    Op op;
    op.flow = Flow::Branch;
    op.target = target;
    op.site = site;
    return op;
  }

  void place(const Blocks& members) {
    const int header = members.front();
    position_[header] = static_cast<uint32_t>(order_.size());
    order_.push_back({header, false});
    if (members.size() > 1) {
      const Components components(graph_, members, header);
      for (const Blocks& component : components.in_order()) {
        if (component.front() != header) place(component);
      }
    }
    const auto returns_to_header = [&](int block) {
      const std::vector<int>& next = graph_[block].successors;
      return std::find(next.begin(), next.end(), header) != next.end();
    };
    if (std::none_of(members.begin(), members.end(), returns_to_header)) return;
    loop_end_[header] = static_cast<uint32_t>(order_.size());
    order_.push_back({header, true});
  }

  // Lanes that `continue` wait at the end of the loop for the rest of the turn.
  uint32_t destination(size_t from, int block) const {
    return position_.at(block) <= from ? loop_end_.at(block) : position_.at(block);
  }

  const std::vector<Op>& ops_;
  std::vector<BasicBlock> graph_;
  std::vector<Item> order_;
  std::map<int, uint32_t> position_;
  std::map<int, uint32_t> loop_end_;
};

}  // namespace

// A branch's target is the first successor, and the block that follows it the last.
std::vector<BasicBlock> find_blocks(const std::vector<Op>& ops) {
  std::set<uint32_t> starts{0, static_cast<uint32_t>(ops.size())};
  for (uint32_t i = 0; i < ops.size(); ++i) {
    if (ops[i].flow == Flow::Branch) starts.insert(ops[i].target);
    if (ops[i].flow == Flow::Branch || !falls_through(ops[i])) starts.insert(i + 1);
  }
  const std::vector<uint32_t> sorted(starts.begin(), starts.end());
  std::vector<BasicBlock> blocks;
  for (size_t i = 0; i + 1 < sorted.size(); ++i) {
    BasicBlock block{sorted[i], sorted[i + 1]};
    const Op& last = ops[block.end - 1];
    if (last.flow == Flow::Branch) {
      const auto target = std::lower_bound(sorted.begin(), sorted.end(), last.target);
      block.successors.push_back(static_cast<int>(target - sorted.begin()));
    }
    if (falls_through(last)) block.successors.push_back(static_cast<int>(i) + 1);
    blocks.push_back(block);
  }
  return blocks;
}

void order_blocks(std::vector<Op>& ops) { ops = Layout(ops).emit(); }

}  // namespace warplab::sim
