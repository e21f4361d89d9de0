// Finds the longest chain of blocks in which each must wait for the one before it.
//
// A block that publishes something before it waits, as in a scan with look-back, does not make the
// chain longer. The next block could have gone on with what was published first.
#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

class HandoverCounter : public Observer {
 public:
  HandoverCounter(const Block& block, CounterTable& table, BlockChain& chain)
      : block_(block), table_(table), chain_(chain) {}

  bool watches(Space space) const override { return space == Space::Global; }

  void on_block_start() override {
    waits_ = {};
    at_first_signal_.reset();
  }

  void on_block_barrier() override { waits_.fill(*std::max_element(waits_.begin(), waits_.end())); }

  void on_access(Warp& warp, const Access& access) override {
    const Op& op = *access.request.op;
    if (op.waits_for_block) {
      for_lanes(access.lanes, [&](int lane) { note_wait(warp, op, access.request.address[lane]); });
    } else if (op.strong && !op.result_used && access.request.type != AccessType::Read) {
      for_lanes(access.lanes, [&](int lane) { note_signal(warp, access.request.address[lane]); });
    }
  }

 private:
  using Wait = std::pair<uint64_t, Site>;  // the handovers up to and including it, and its line

  void note_wait(Warp& warp, const Op& op, uint64_t address) {
    const auto flag = chain_.flags.find(address);
    if (flag == chain_.flags.end() || flag->second.block == block_.index()) return;
    Wait& wait = waits_[warp.index()];
    wait = std::max(wait, {flag->second.handovers + 1, warp.site_of(op)});
  }

  void note_signal(const Warp& warp, uint64_t address) {
    const auto [handovers, site] = waits_[warp.index()];
    if (!at_first_signal_) {
      at_first_signal_ = handovers;
      if (handovers > chain_.longest) ++table_.lines[site].counters.handovers;
      chain_.longest = std::max(chain_.longest, handovers);
    }
    chain_.flags[address] = {block_.index(), *at_first_signal_};
  }

  const Block& block_;
  CounterTable& table_;
  BlockChain& chain_;
  PerLane<Wait> waits_{};  // the latest of each warp
  std::optional<uint64_t> at_first_signal_;
};

}  // namespace

std::unique_ptr<Observer> make_handover_counter(const Block& block, CounterTable& table,
                                                BlockChain& chain) {
  return std::make_unique<HandoverCounter>(block, table, chain);
}

}  // namespace warplab::sim
