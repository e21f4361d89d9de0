// The requests that one warp makes in the optimized kernel, to hold a trace's accesses against.
//
// The -G build loads a float4 as four floats, and loads one value again and again. Its sectors and
// bank conflicts would then be ones that the real kernel does not have.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "model/trace/trace.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {

TraceAccess::Kind kind_of(AccessType type);

class OptimizedRequests {
 public:
  OptimizedRequests(uint64_t block, int warp) : block_(block), warp_(warp) {}

  // For a run of the optimized kernel. It must not outlive this.
  std::unique_ptr<Observer> make_observer();

  // Fills in `optimized` and `changed_to`. Call it for each of the warp's accesses in order, since
  // each byte that the optimized kernel moves stands for only one of them.
  void compare(TraceAccess& access, const Region& region, int line);

 private:
  class Collector;
  struct Made {
    WarpRequest request;
    int line = 0;
    PerLane<uint16_t> claimed{};  // a bit for each byte
  };
  // The builds may lay out shared memory differently, so its arrays go by name and not by address.
  // The rest is the kind, the lane, and the piece of 16 bytes that the lane's bytes are in.
  using Key = std::tuple<std::string, uint64_t, TraceAccess::Kind, int, int64_t>;

  static Key key_of(const Region& region, TraceAccess::Kind kind, int lane, int64_t offset);
  static uint16_t bytes_within(const Made& made, const WarpRequest& part, int lane);
  void add(Warp& warp, const Access& access);

  uint64_t block_;
  int warp_;
  std::vector<Made> made_;
  std::map<Key, std::vector<size_t>> index_;
  bool is_complete_ = false;  // the warp ran to its end, and all its requests were kept
};

}  // namespace warplab::sim
