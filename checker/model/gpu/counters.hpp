// What is counted for each line of a launch. docs/explain.md defines each counter.
#pragma once

#include <algorithm>
#include <array>

namespace warplab {

// New counters go at the end, since stored profiles list them in this order.
// A request is one instruction of one warp. Counts are doubles, since a sample is scaled up.
#define WARPLAB_COUNTERS(X)         \
  X(instructions)                   \
  X(active_lanes)                   \
  X(logic_instructions)             \
  X(multiply_instructions)          \
  X(float_instructions)             \
  X(double_instructions)            \
  X(special_instructions)           \
  X(double_conversions)             \
  X(data_multiplies)                \
  X(division_instructions)          \
  X(staging_instructions)           \
  X(idle_blocks)                    \
  X(branches)                       \
  X(divergent_branches)             \
  X(barriers)                       \
  X(shuffles)                       \
  X(global_load_requests)           \
  X(global_load_lanes)              \
  X(global_load_lane_bytes)         \
  X(global_load_bytes)              \
  X(global_load_sectors)            \
  X(global_load_wavefronts)         \
  X(global_store_requests)          \
  X(global_store_lanes)             \
  X(global_store_lane_bytes)        \
  X(global_store_bytes)             \
  X(global_store_sectors)           \
  X(global_store_wavefronts)        \
  X(global_store_partial_sectors)   \
  X(l2_load_sectors)                \
  X(l2_load_requests)               \
  X(l2_store_requests)              \
  X(shared_load_requests)           \
  X(shared_load_lane_bytes)         \
  X(shared_load_wavefronts)         \
  X(shared_load_fewest_wavefronts)  \
  X(shared_store_requests)          \
  X(shared_store_lane_bytes)        \
  X(shared_store_wavefronts)        \
  X(shared_store_fewest_wavefronts) \
  X(shared_other_wavefronts)        \
  X(constant_requests)              \
  X(constant_replays)               \
  X(texture_requests)               \
  X(texture_fetches)                \
  X(texture_neighbour_fetches)      \
  X(local_requests)                 \
  X(local_sectors)                  \
  X(atomic_requests)                \
  X(atomic_rounds)                  \
  X(round_trips)                    \
  X(chain_cycles)                   \
  X(tensor_products)                \
  X(spill_loads)                    \
  X(spill_stores)                   \
  X(scattered_load_misses)          \
  X(scattered_store_misses)         \
  X(shared_other_requests)          \
  X(handovers)

struct Counters {
#define WARPLAB_FIELD(name) double name = 0;
  WARPLAB_COUNTERS(WARPLAB_FIELD)
#undef WARPLAB_FIELD

  Counters& add(const Counters& other, double times = 1);

  double global_requests() const { return global_load_requests + global_store_requests; }
  double shared_wavefronts() const { return shared_load_wavefronts + shared_store_wavefronts; }
  double fewest_shared_wavefronts() const {
    return shared_load_fewest_wavefronts + shared_store_fewest_wavefronts;
  }
  double memory_requests() const {
    return global_requests() + shared_load_requests + shared_store_requests + texture_requests +
           local_requests + atomic_requests + shuffles;
  }
  // Every pass through the L1 cache, of which shared memory is a part.
  double l1_wavefronts() const {
    return global_load_wavefronts + global_store_wavefronts + shared_wavefronts() +
           shared_other_wavefronts + shuffles + local_sectors / 4;
  }
  // The same for targets, where going round shared memory must not be free: two global sectors
  // count as a pass, and a warp's texture fetch as eight.
  double l1_passes() const {
    return l1_wavefronts() + 8 * texture_requests +
           std::max(0.0, (global_load_sectors + global_store_sectors) / 2 - global_load_wavefronts -
                             global_store_wavefronts);
  }
};

struct CounterField {
  const char* name;
  double Counters::* value;
};

#define WARPLAB_FIELD(name) CounterField{#name, &Counters::name},
inline constexpr std::array kCounterFields{WARPLAB_COUNTERS(WARPLAB_FIELD)};
#undef WARPLAB_FIELD

inline Counters& Counters::add(const Counters& other, double times) {
  for (const CounterField& field : kCounterFields)
    this->*field.value += times * (other.*field.value);
  return *this;
}

}  // namespace warplab
