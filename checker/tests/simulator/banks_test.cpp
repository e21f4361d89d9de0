// The model of shared memory's banks. counters_test.cpp compares it with a real GPU.
#include "model/gpu/banks.hpp"

#include <map>
#include <numeric>
#include <set>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim::testing {
namespace {

using Offsets = std::array<int64_t, kLanes>;

Offsets strided(int64_t stride_bytes) {
  Offsets offsets{};
  for (int lane = 0; lane < kLanes; ++lane) offsets[lane] = lane * stride_bytes;
  return offsets;
}

BankCost store_cost(const Offsets& offsets, int size, Mask lanes = kAllLanes) {
  return bank_cost({offsets, lanes, size, /*load=*/false});
}

}  // namespace

TEST_CASE("a stride of n words takes gcd(n, 32) wavefronts, and a broadcast takes one") {
  for (int64_t words = 1; words <= 66; ++words)
    CHECK(store_cost(strided(4 * words), 4).wavefronts == std::gcd(words, 32));
  CHECK(store_cost(strided(0), 4).wavefronts == 1);
  CHECK(store_cost(strided(1), 1).wavefronts == 1);
}

TEST_CASE("wide accesses take several wavefronts with no conflict, unless loads pair up") {
  for (const int size : {8, 16}) {
    CHECK(store_cost(strided(size), size).wavefronts == size / 4);
    CHECK(store_cost(strided(size), size).fewest == size / 4);
    CHECK(store_cost(strided(int64_t{2} * size), size).wavefronts == size / 2);
    CHECK(bank_cost({strided(0), kAllLanes, size, /*load=*/true}).wavefronts == size / 8);
  }
}

TEST_CASE("any request of words costs the most different words on one bank") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const Mask lanes = random() | 1U;
    const uint32_t range = 1 + below(random, 300);
    Offsets offsets{};
    for (int64_t& offset : offsets) offset = int64_t{kBankBytes} * below(random, range);
    std::map<int64_t, std::set<int64_t>> words_by_bank;
    for_lanes(lanes,
              [&](int lane) { words_by_bank[offsets[lane] / 4 % kBanks].insert(offsets[lane]); });
    int deepest = 0;
    for (const auto& bank : words_by_bank)
      deepest = std::max(deepest, static_cast<int>(bank.second.size()));
    CHECK_MESSAGE(store_cost(offsets, 4, lanes).wavefronts == deepest, "seed ", seed);
  }
}

TEST_CASE("moving a whole request along shared memory does not change its cost") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const int size = 4 << below(random, 3);
    Offsets offsets{};
    for (int64_t& offset : offsets) offset = int64_t{size} * below(random, 100);
    const BankCost before = store_cost(offsets, size);
    const int64_t shift = int64_t{size} * below(random, 100);
    for (int64_t& offset : offsets) offset += shift;
    CHECK_MESSAGE(store_cost(offsets, size).wavefronts == before.wavefronts, "seed ", seed);
    CHECK(before.wavefronts >= before.fewest);
  }
}

}  // namespace warplab::sim::testing
