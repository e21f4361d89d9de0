// The stores that all of a block's warps make to shared memory, in step with the traced warp.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "simulator/trace/array_catalog.hpp"
#include "simulator/trace/trace_tables.hpp"

namespace warplab::sim {

class SharedHistory {
 public:
  SharedHistory(ArrayCatalog& arrays, TraceTables& tables) : arrays_(arrays), tables_(tables) {}

  // Call it before the memory changes.
  void add_store(Warp& warp, const Access& access);

  // Says that all the stores since the last call can be seen once that step has ended.
  enum class Part : uint8_t { Before, Shown, After };
  void end_step(int64_t step, Part part);

  // The trace should then show no more steps, so that its page stays small enough to open.
  bool is_full() const;
  // As WarpTrace::shared_stores.
  std::vector<SharedStore> finish() const;

 private:
  using ByElement = std::map<std::pair<int, int64_t>, SharedStore>;

  void read_new_values();

  ArrayCatalog& arrays_;
  TraceTables& tables_;
  // Those of the latest access, whose values could not be read yet.
  std::vector<SharedStore> unread_;
  const Region* region_ = nullptr;
  Block* block_ = nullptr;

  ByElement in_this_step_;
  ByElement before_;
  std::vector<SharedStore> shown_;
  ByElement after_;
};

}  // namespace warplab::sim
