// The shadow memory, which remembers who accessed each byte.
#include "simulator/observers/races/shadow.hpp"

#include <fmt/format.h>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim::testing {
namespace {

struct RandomStore {
  RandomStore(std::mt19937& random, uint32_t within)
      : size(1U << below(random, 3)), offset(below(random, within / size) * size) {}

  std::string code(const char* array, int value) const {
    return fmt::format("st.{}.u{} [{}+{}], {};", array[0] == '%' ? "global" : "shared", 8 * size,
                       array, offset, value);
  }
  bool overlaps(const RandomStore& other) const {
    return offset < other.offset + other.size && other.offset < offset + size;
  }

  uint32_t size;
  uint32_t offset;
};

}  // namespace

TEST_CASE("a shadow page keeps its records when a narrower access splits its cells") {
  ShadowPage page;
  CHECK(page.records(ShadowPage::Write) == nullptr);
  page.ensure(ShadowPage::Write)[3] = 77;  // bytes 12 to 15
  for (const int size : {8, 2, 4, 1}) page.fit(size);
  REQUIRE(page.cell_shift() == 0);
  for (int byte = 0; byte < 32; ++byte)
    CHECK(page.records(ShadowPage::Write)[byte] == (byte / 4 == 3 ? 77 : 0));
  CHECK(page.records(ShadowPage::Read) == nullptr);
}

TEST_CASE("the shadow memory knows the last store to every byte, whatever the stores' widths") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> body;
    std::vector<int> expected(1024);
    for (int line = 1; line <= 12; ++line) {
      const RandomStore store(random, 32);
      body.push_back(store.code("%rd0", line));
      std::fill_n(expected.begin() + store.offset, store.size, line);
    }
    REQUIRE_MESSAGE(run_kernel(body, 1).last_store_lines == expected, "seed ", seed);
  }
}

TEST_CASE("stores by two warps race exactly when their bytes overlap") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const RandomStore first(random, 8);
    const RandomStore second(random, 8);
    for (const char* array : {"%rd0", "tile"}) {
      const KernelResult result = run_kernel(
          {"setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p1, %r0, 32;",
           "@%p0 " + first.code(array, 0x11111111), "@%p1 " + second.code(array, 0x22222222)},
          64);
      CHECK_MESSAGE(result.findings.size() == (first.overlaps(second) ? 1 : 0), "seed ", seed);
    }
  }
}

}  // namespace warplab::sim::testing
