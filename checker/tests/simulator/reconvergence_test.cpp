// Lanes that take different branches must meet again where the branches do.
#include <fmt/format.h>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim::testing {
namespace {

// A random nest of ifs and loops. After each statement, every lane that is there mixes the active
// mask into %r2. A lane's result so depends on which lanes it ran with, at every step.
class RandomProgram {
 public:
  using Values = std::array<uint32_t, kLanes>;
  using Model = std::function<void(Mask, Values&)>;  // what the code should do

  explicit RandomProgram(unsigned seed) : random_(seed) {}

  Model add_statements(int depth) {
    std::vector<Model> parts;
    for (uint32_t left = depth < 3 ? 1 + below(random_, 2) : 0; left > 0; --left) {
      parts.push_back(below(random_, 3) == 0 ? add_loop(depth) : add_if(depth));
      parts.push_back(add_mixing());
    }
    if (parts.empty()) return add_mixing();
    return [parts](Mask lanes, Values& values) {
      for (const Model& part : parts) part(lanes, values);
    };
  }

  std::vector<std::string> lines{"mov.u32 %r2, 0; shl.b32 %r5, 1, %r0;"};

 private:
  Model add_mixing() {
    lines.emplace_back("activemask.b32 %r3; mad.lo.u32 %r2, %r2, 31, %r3;");
    return [](Mask lanes, Values& values) {
      for_lanes(lanes, [&](int lane) { values[lane] = values[lane] * 31 + lanes; });
    };
  }

  Model add_if(int depth) {
    const auto chosen = static_cast<Mask>(random_());
    const int label = labels_++;
    lines.push_back(fmt::format("and.b32 %r4, %r5, {}; setp.eq.u32 %p0, %r4, 0; @%p0 bra ELSE{};",
                                chosen, label));
    const Model then = add_statements(depth + 1);
    lines.push_back(fmt::format("bra END{0}; ELSE{0}:", label));
    const Model otherwise = add_statements(depth + 1);
    lines.push_back(fmt::format("END{}:", label));
    return [=](Mask lanes, Values& values) {
      then(lanes & chosen, values);
      otherwise(lanes & ~chosen, values);
    };
  }

  // Lane n goes round n % period + 1 times.
  Model add_loop(int depth) {
    const int period = 2 + static_cast<int>(below(random_, 3));
    const int label = labels_++;
    lines.push_back(fmt::format("rem.u32 %r{}, %r0, {}; LOOP{}:", 10 + depth, period, label));
    const Model body = add_statements(depth + 1);
    lines.push_back(
        fmt::format("sub.s32 %r{0}, %r{0}, 1; setp.ge.s32 %p0, %r{0}, 0; @%p0 bra LOOP{1};",
                    10 + depth, label));
    return [=](Mask lanes, Values& values) {
      for (int turn = 0; turn < period; ++turn) {
        Mask looping = 0;
        for_lanes(lanes, [&](int lane) { looping |= lane % period >= turn ? lane_bit(lane) : 0; });
        body(looping, values);
      }
    };
  }

  std::mt19937 random_;
  int labels_ = 0;
};

}  // namespace

TEST_CASE("lanes meet again after a branch whose code lies past the meeting point") {
  const KernelResult result =
      run_kernel({"setp.lt.u32 %p0, %r0, 8; @%p0 bra RARE;",
                  "JOIN: activemask.b32 %r2; st.global.u32 [%rd1], %r2; ret;",
                  "RARE: activemask.b32 %r2; st.global.u32 [%rd1+128], %r2; bra JOIN;"},
                 kLanes);
  CHECK(result.out[0] == kAllLanes);
  CHECK(result.out[31] == kAllLanes);
  CHECK(result.out[32] == 0xFF);
  CHECK(result.out[40] == 0);
}

TEST_CASE("lanes that have exited, or that a small block lacks, are not active") {
  const KernelResult result = run_kernel(
      {"setp.lt.u32 %p0, %r0, 4; @%p0 exit;", "activemask.b32 %r2; st.global.u32 [%rd1], %r2;"},
      12);
  CHECK(result.out[4] == 0xFF0);
}

TEST_CASE("in any nest of ifs and loops, each lane runs with the lanes that it should") {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomProgram program(seed);
    RandomProgram::Values expected{};
    program.add_statements(0)(kAllLanes, expected);
    program.lines.emplace_back("st.global.u32 [%rd1], %r2;");
    const KernelResult result = run_kernel(program.lines, kLanes);
    CHECK_MESSAGE(std::equal(expected.begin(), expected.end(), result.out.begin()), "seed ", seed);
    CHECK(result.findings.empty());
  }
}

}  // namespace warplab::sim::testing
