// The order that barriers and fences put threads in. Two accesses that it leaves unrelated race.
#include "simulator/machine/ordering.hpp"

#include <bitset>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim::testing {
namespace {

constexpr int kThreads = 2 * kLanes;

// Thread 0 stores, and thread `reader` loads, with `between` between the two.
KernelResult store_then_load(const std::string& between, int reader) {
  return run_kernel(
      {"setp.eq.u32 %p0, %r0, 0; @%p0 st.global.u32 [%rd0], 5;", between,
       "setp.eq.u32 %p1, %r0, " + std::to_string(reader) + "; @%p1 ld.global.u32 %r2, [%rd0];"},
      kThreads);
}

}  // namespace

TEST_CASE("a barrier orders the threads that take part in it, and no others") {
  CHECK(store_then_load("", 0).findings.empty());
  CHECK(store_then_load("bar.warp.sync -1;", 1).findings.empty());
  CHECK(store_then_load("bar.sync 0;", 32).findings.empty());

  using Between = finding::Race::Between;
  for (const auto& [result, between] :
       {std::pair{store_then_load("", 1), Between::Lanes},
        std::pair{store_then_load("bar.warp.sync -1;", 32), Between::Warps}}) {
    REQUIRE(result.findings.size() == 1);
    CHECK(std::get<finding::Race>(result.findings[0].details).between == between);
    CHECK(result.finding_lines[0] == 3);
  }
}

TEST_CASE("a block's barrier does not order it with another block") {
  const KernelResult result =
      run_kernel({"bar.sync 0;", "st.global.u32 [%rd1], %r1;", "bar.sync 0;"}, 1, 2);
  REQUIRE(result.findings.size() == 1);
  CHECK(std::get<finding::Race>(result.findings[0].details).between ==
        finding::Race::Between::Blocks);
}

TEST_CASE("a flag publishes what came before its writer's fence, and nothing after") {
  constexpr uint64_t kFlag = 4096;
  Releases releases;
  Ordering writer(releases, kThreads);
  Ordering reader(releases, kThreads);
  writer.start_block(0);
  reader.start_block(1);
  const Moment before = writer.now(0);
  const Moment other_warp = writer.now(40);
  writer.fence(0, lane_bit(0), Scope::Device);
  const Moment after = writer.now(0);
  writer.release(0, kFlag, Scope::Device);

  CHECK_FALSE(reader.precedes(before, 7));
  reader.acquire(7, kFlag);
  CHECK(reader.precedes(before, 7));
  CHECK_FALSE(reader.precedes(after, 7));
  CHECK_FALSE(reader.precedes(other_warp, 7));
  CHECK_FALSE(reader.precedes(before, 8));
  reader.block_barrier();
  CHECK(reader.precedes(before, 8));
}

TEST_CASE("after any barriers, the order is the one that passing on sets of events gives") {
  constexpr int kEvents = 40;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    Releases releases;
    Ordering ordering(releases, kThreads);
    ordering.start_block(3);
    std::vector<Moment> events;
    std::vector<std::bitset<kEvents>> known(kThreads);  // the events in each thread's past
    const auto meet = [&](const std::function<bool(int)>& takes_part) {
      std::bitset<kEvents> pooled;
      for (int t = 0; t < kThreads; ++t) pooled |= takes_part(t) ? known[t] : 0;
      for (int t = 0; t < kThreads; ++t) known[t] |= takes_part(t) ? pooled : 0;
    };
    for (int event = 0; event < kEvents; ++event) {
      events.push_back(ordering.now(static_cast<int>(below(random, kThreads))));
      known[events.back().thread].set(event);
      const int warp = static_cast<int>(below(random, 2));
      const Mask some = random();
      const Mask lanes = below(random, 10) == 0 ? kAllLanes : some & random();
      if (below(random, 30) == 0) {
        ordering.block_barrier();
        meet([](int) { return true; });
      } else {
        ordering.warp_barrier(warp, lanes);
        meet([&](int t) { return t / kLanes == warp && has_lane(lanes, t % kLanes); });
      }
    }
    for (int thread = 0; thread < kThreads; ++thread) {
      std::bitset<kEvents> ordered;
      for (int event = 0; event < kEvents; ++event)
        ordered[event] = ordering.precedes(events[event], thread);
      REQUIRE_MESSAGE(ordered == known[thread], "seed ", seed, ", thread ", thread);
    }
  }
}

}  // namespace warplab::sim::testing
