// Comparisons and selections.
#include <cmath>

#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/program/small_floats.hpp"

namespace warplab::sim {
namespace {

// A relation is the set of outcomes for which it holds.
constexpr uint8_t kLess = 1;
constexpr uint8_t kEqual = 2;
constexpr uint8_t kMore = 4;
constexpr uint8_t kUnordered = 8;

uint8_t take_relation(Decoder& d) {
  const int index = d.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (index >= 0) return index + 1;
  const int without_sign = d.take_one_of({"lo", "ls", "hi", "hs"});
  if (without_sign < 0) throw UnsupportedCode{};
  return std::array<uint8_t, 4>{kLess, kLess | kEqual, kMore, kMore | kEqual}[without_sign];
}

struct CompareMode {
  uint8_t relation;
  Type type;
  bool flushes;
  uint8_t shift;  // to the half of a pair that is compared
};

template <class T>
void compare(Warp& warp, const Op& op) {
  const uint8_t relation = mode_of<CompareMode>(op).relation;
  const auto holds = [&](uint8_t outcome) { return to_word((relation & outcome) != 0); };
  const uint32_t if_less = holds(kLess);
  const uint32_t if_equal = holds(kEqual);
  const uint32_t if_more = holds(kMore);
  const uint32_t if_unordered = std::is_floating_point_v<T> ? holds(kUnordered) : 0;
  const Word<T>* first = warp.lanes<Word<T>>(op.in[0]);
  const Word<T>* second = warp.lanes<Word<T>>(op.in[1]);
  PerLane<uint32_t> results;
  const bool all_lanes = warp.active() == kAllLanes;
  uint32_t* const out = all_lanes ? warp.lanes<uint32_t>(op.out[0]) : results.data();
  // Exactly one outcome holds, so the result is the last one's, changed by any of the others.
  const uint32_t otherwise = std::is_floating_point_v<T> ? if_unordered : if_more;
  WARPLAB_INDEPENDENT_LANES
  for (int lane = 0; lane < kLanes; ++lane) {
    const T a = from_word<T>(first[lane]);
    const T b = from_word<T>(second[lane]);
    out[lane] = otherwise ^ (to_word(a < b) & (if_less ^ otherwise)) ^
                (to_word(a == b) & (if_equal ^ otherwise)) ^
                (std::is_floating_point_v<T> ? to_word(a > b) & (if_more ^ otherwise) : 0);
  }
  if (!all_lanes) blend_some(warp.lanes<uint32_t>(op.out[0]), results, warp.active());
}

uint64_t compare_any_floats(CompareMode mode, const Values& in) {
  const FloatFormat format = format_of(mode.type);
  const auto value = [&](uint64_t bits) {
    return to_double(mode.flushes ? flushed(bits >> mode.shift, format) : bits >> mode.shift,
                     format);
  };
  const double a = value(in[0]);
  const double b = value(in[1]);
  const unsigned outcome = (a < b ? kLess : 0U) | (a == b ? kEqual : 0U) | (a > b ? kMore : 0U);
  return to_word((mode.relation & (outcome != 0 ? outcome : kUnordered)) != 0);
}

void emit_comparison(Decoder& d, const CompareMode& mode, Reg result, Reg a, Reg b) {
  Handler run = each<compare_any_floats>;
  if (!mode.type.is_float()) {
    run = by_integer_type(mode.type, [](auto zero) -> Handler { return compare<decltype(zero)>; });
  } else if (!mode.type.is_half() && !mode.flushes) {
    run = mode.type.wide() ? compare<double> : compare<float>;
  }
  Op& op = d.emit(run, {result}, {a, b},
                  mode.type.is_float() && mode.type.wide() ? Unit::Double : Unit::Logic);
  op.mode = pack(mode);
  if (!mode.type.is_half())
    op.form = mode.type.is_float() ? Form::CompareFloats : Form::CompareIntegers;
}

uint32_t both(uint32_t a, uint32_t b) { return a & b; }
uint32_t either(uint32_t a, uint32_t b) { return a | b; }
uint32_t differ(uint32_t a, uint32_t b) { return a ^ b; }

// What is common to set and setp.
class Comparison {
 public:
  explicit Comparison(Decoder& d)
      : d_(d),
        mode_{take_relation(d), d.take_type(), d.take("ftz"), 0},
        combine_(d.take_one_of({"and", "or", "xor"})),
        a_(d.in(1, mode_.type)),
        b_(d.in(2, mode_.type)),
        c_(combine_ < 0 ? kNoReg : d.in(3, kPredicate)) {}

  bool paired() const { return mode_.type.paired; }

  // The second result is that of a pair's upper halves, or else the opposite of the first.
  void emit(Reg result, bool second) {
    CompareMode mode = mode_;
    if (second && paired()) mode.shift = 16;
    if (second && !paired()) mode.relation ^= kLess | kEqual | kMore | kUnordered;
    const Reg compared = combine_ < 0 ? result : d_.temporary(false);
    emit_comparison(d_, mode, compared, a_, b_);
    if (combine_ < 0) return;
    d_.emit(std::array<Handler, 3>{map<both>, map<either>, map<differ>}[combine_], {result},
            {compared, c_}, Unit::None, Spread::Moved);
  }

 private:
  Decoder& d_;
  CompareMode mode_;
  int combine_;
  Reg a_;
  Reg b_;
  Reg c_;
};

void set_predicate(Decoder& d) {
  Comparison comparison(d);
  const std::vector<ptx::Operand> results = d.elements(0);
  if (results.size() == 1) {
    comparison.emit(d.out(0, kPredicate), false);
    return;
  }
  const Reg first = d.temporary(false);  // its register may be an input of the second
  comparison.emit(first, false);
  comparison.emit(d.out(results[1], kPredicate), true);
  d.emit(sized<Same>(kPredicate), {d.out(results[0], kPredicate)}, {first}, Unit::None,
         Spread::Moved);
}

uint32_t truth_values(uint32_t low, uint32_t high, uint32_t truth) {
  return ((low & 0xFFFFU) | high << 16U) & truth;
}

void set_value(Decoder& d) {
  const Type type = d.take_type();
  Comparison comparison(d);
  const Reg low = d.temporary(false);
  const Reg high = comparison.paired() ? d.temporary(false) : low;
  comparison.emit(low, false);
  if (comparison.paired()) comparison.emit(high, true);
  const uint64_t one = type.is_float() ? from_double(1, format_of(type)) : ~0U;
  d.emit(map<truth_values>, {d.out(0, type)},
         {low, high, d.constant(type.paired ? one | one << 16U : one)});
}

struct Select {
  template <class T>
  static T of(T a, T b, uint32_t condition) {
    const auto chosen = static_cast<T>(static_cast<int32_t>(condition));
    return (a & chosen) | (b & ~chosen);
  }
};

void select(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, sized<Select>(type), type, {type, type, kPredicate}, Unit::Logic, Spread::Select)
      .weight = type.wide() ? 2 : 1;
}

void select_by_sign(Decoder& d) {
  const Type type = d.take_type();
  const CompareMode mode{kMore | kEqual, d.take_type(), d.take("ftz"), 0};
  const Reg condition = d.temporary(false);
  emit_comparison(d, mode, condition, d.in(3, mode.type), d.constant(0));
  d.emit(sized<Select>(type), {d.out(0, type)}, {d.in(1, type), d.in(2, type), condition},
         Unit::Logic, Spread::Select);
}

struct TestMode {
  Type type;
  uint8_t property;
};

uint64_t has_property(TestMode mode, const Values& in) {
  const FloatFormat format = format_of(mode.type);
  const uint64_t size = in[0] % format.sign();
  const uint64_t infinity = format.infinity();
  const bool subnormal = size != 0 && size < format.smallest_normal();
  const bool finite = size < infinity;
  const bool number = size <= infinity;
  return to_word(std::array{finite, number && !finite, number, !number, finite && !subnormal,
                            subnormal}[mode.property]);
}

void test_property(Decoder& d) {
  const int property =
      d.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (property < 0) throw UnsupportedCode{};
  const TestMode mode{d.take_type(), static_cast<uint8_t>(property)};
  emit_plain(d, each<has_property>, kPredicate, {mode.type}, Unit::Logic).mode = pack(mode);
}

}  // namespace

Family compare_family() {
  return {{"setp", set_predicate},
          {"set", set_value},
          {"selp", select},
          {"slct", select_by_sign},
          {"testp", test_property}};
}

}  // namespace warplab::sim
