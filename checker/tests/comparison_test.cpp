#include <cmath>
#include <cstring>

#include "judge/cases/pattern.hpp"
#include "judge/check/case_checker.hpp"
#include "report/text/mismatch_text.hpp"
#include "report/words/pattern_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

// A lab that copies its input, so that a test can spoil the copy as it likes.
template <class T>
class Copy {
 public:
  explicit Copy(Fill fill)
      : data_({"copy", {input("in", kElement, kShape, std::move(fill)), output(kElement, kShape)}},
              Random(1), Dataset::Layout::Ragged) {}

  T in(int x, int y) const { return data_.inputs(0).template row<T>(0, y)[x]; }

  // `actual` gives nothing for a cell that is left unwritten.
  std::optional<Comparison> judge(
      const std::function<std::optional<double>(int, int)>& actual) const {
    OutputRows rows{0, kShape.height, std::vector<uint8_t>(data_.size(1), data_.poison(1))};
    for (int y = 0; y < kShape.height; ++y) {
      for (int x = 0; x < kShape.width; ++x) {
        const std::optional<double> given = actual(x, y);
        if (!given) continue;
        const auto value = static_cast<T>(*given);
        std::memcpy(&rows.bytes[y * data_.pitch(1) + x * sizeof value], &value, sizeof value);
      }
    }
    const auto oracle = [](const Inputs& inputs, int y, ExpectedRow& expected) {
      std::copy_n(inputs.row<T>(0, y), kShape.width, expected.value.begin());
      expected.tolerance.assign(kShape.width, sizeof(T) == 1 ? 0 : 1e-4);
    };
    return compare(oracle, data_, 0, rows);
  }

  std::string pattern(const std::function<std::optional<double>(int, int)>& actual) const {
    const std::optional<Comparison> comparison = judge(actual);
    if (!comparison) return "no difference";
    finding::WrongOutput wrong = describe_first_wrong(*comparison, "copy");
    wrong.patterns = find_patterns(*comparison);
    return pattern_words(wrong);
  }

 private:
  static constexpr Element kElement = sizeof(T) == 1 ? Element::U8 : Element::F32;
  static constexpr Shape kShape{70, 45};
  Dataset data_;
};

}  // namespace

TEST_CASE("wrong results are described by their pattern") {
  const Copy<uint8_t> copy(
      [](Position, Random& r) { return std::min(r.integer(1, 150), 140) + 115; });
  const auto spoiled_where = [&](const std::function<bool(int, int)>& where) {
    return copy.pattern([&](int x, int y) { return where(x, y) ? 7 : copy.in(x, y); });
  };
  CHECK(spoiled_where([](int, int) { return false; }) == "no difference");
  CHECK(spoiled_where([](int x, int y) { return x < 2 || y == 44; }) ==
        "Pattern: border only. In this output, the wrong values are in the first 2 columns, and in "
        "the last row");
  CHECK(spoiled_where([](int x, int) { return x % 32 == 31; }) ==
        "Pattern: tile seams. In this output, the wrong values are in the last column of every 32");
  CHECK_CONTAINS(spoiled_where([&](int x, int y) { return copy.in(x, y) == 255; }),
                 "wrapped past 255");
  CHECK(copy.pattern([&](int x, int y) { return copy.in(x, std::max(y - 1, 0)); }) ==
        "Pattern: shifted by one. In this output, each place holds the value that belongs at y-1");
  CHECK_CONTAINS(copy.pattern([&](int x, int y) { return copy.in(x, y) - (x + y) % 2; }),
                 "rounding");
  CHECK_CONTAINS(copy.pattern([](int, int) { return std::nullopt; }), "never written");

  INFO("scattered errors, a single one, or errors everywhere have no pattern");
  CHECK(spoiled_where([](int, int) { return true; }) == "");
  CHECK(spoiled_where([](int x, int y) { return (7 * x + 13 * y) % 23 == 0; }) == "");
  CHECK(spoiled_where([](int x, int y) { return x == 32 && y == 20; }) == "");
}

TEST_CASE("NaN and infinity never pass, and the tolerance holds to its edge") {
  const Copy<float> copy(random_reals(0, 1));
  const auto with_one = [&](double error) {
    return copy.judge([&](int x, int y) { return copy.in(x, y) + (x == 9 && y == 4 ? error : 0); });
  };
  CHECK_FALSE(with_one(0.9e-4).has_value());
  CHECK(with_one(1.1e-4).has_value());
  CHECK(with_one(NAN).has_value());
  CHECK(with_one(INFINITY).has_value());
}

TEST_CASE("expected is shown beside actual, with the wrong cells marked") {
  const Copy<uint8_t> copy([](Position at, Random&) { return at.x + at.row; });
  const Comparison comparison = required(copy.judge([&](int x, int y) -> std::optional<double> {
    if (x == 2 && y == 1) return std::nullopt;
    return x == 1 && y == 1 ? 99 : copy.in(x, y);
  }));
  REQUIRE(comparison.wrong_values == 2);
  CHECK_CONTAINS(mismatch_text({"copy", comparison}, Style()),
                 "1 1  2  3  4   5   6   7   8      1 1  99* .* 4 ");
}

TEST_CASE("a seed replays its data, another seed does not, and small cases come first") {
  for (const Lab& lab : all_labs()) {
    const auto last_input = [&](uint64_t seed) {
      return small_cases(lab, seed).back().dataset().bytes(0);
    };
    CHECK(small_cases(lab, 5).front().spec.size() == (lab.name == "11-tensor-cores" ? 16 * 16 : 1));
    CHECK(last_input(5) == last_input(5));
    CHECK(last_input(5) != last_input(6));
  }
}

}  // namespace warplab::testing
