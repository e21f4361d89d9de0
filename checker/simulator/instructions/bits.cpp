// Logic, shifts, and instructions that pick bits and bytes.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

struct And {
  template <class T>
  static T of(T a, T b) {
    return a & b;
  }
};
struct Or {
  template <class T>
  static T of(T a, T b) {
    return a | b;
  }
};
struct Xor {
  template <class T>
  static T of(T a, T b) {
    return a ^ b;
  }
};
struct Not {
  template <class T>
  static T of(T a) {
    return ~a;
  }
};
struct IsZero {
  template <class T>
  static T of(T a) {
    return a == 0 ? 1 : 0;
  }
};
struct ShiftLeft {
  template <class T>
  static T of(T a, uint32_t count) {
    return static_cast<T>(count < 8 * sizeof(T) ? Word<T>(a) << count : 0);
  }
};
struct ShiftRight {
  template <class T>
  static T of(T a, uint32_t count) {
    constexpr uint32_t kBits = 8 * sizeof(T);
    return static_cast<T>(std::is_signed_v<T> || count < kBits ? a >> std::min(count, kBits - 1)
                                                               : 0);
  }
};

template <class Operation, Spread How, Form Which>
void logic(Decoder& d) {
  const Type type = d.take_type();
  // Comparisons and branches take predicates together and negated for nothing.
  const bool free = type.kind == Type::Kind::Predicate || std::is_same_v<Operation, Not>;
  emit_plain(d, sized<Operation>(type), type, {type}, free ? Unit::None : Unit::Logic, How, Which)
      .weight = type.wide() ? 2 : 1;
}

void logical_not(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, typed<IsZero>(type), type, {type}, Unit::Logic);
}

template <class Operation, Form Which>
void shift(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, typed<Operation>(type), type, {type, kU32}, Unit::Logic, Spread::Moved, Which)
      .weight = type.wide() ? 2 : 1;
}

template <bool Left, bool Clamps>
uint32_t funnel(uint32_t low, uint32_t high, uint32_t count) {
  count = Clamps ? std::min(count, 32U) : count % 32;
  const uint64_t both = uint64_t{high} << 32U | low;
  return static_cast<uint32_t>(Left ? both << count >> 32U : both >> count);
}

void funnel_shift(Decoder& d) {
  const bool left = d.take_one_of({"l", "r"}) == 0;
  const bool clamps = d.take_one_of({"clamp", "wrap"}) == 0;
  const Handler leftward = clamps ? map<funnel<true, true>> : map<funnel<true, false>>;
  const Handler rightward = clamps ? map<funnel<false, true>> : map<funnel<false, false>>;
  emit_plain(d, left ? leftward : rightward, d.take_type(), {kU32, kU32, kU32}, Unit::Logic,
             Spread::Moved);
}

uint32_t by_truth_table(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (uint32_t row = 0; row < 8; ++row) {
    const uint32_t matches =
        ((row & 4U) != 0 ? a : ~a) & ((row & 2U) != 0 ? b : ~b) & ((row & 1U) != 0 ? c : ~c);
    result |= matches & (0 - (table >> row & 1U));
  }
  return result;
}

void three_way_logic(Decoder& d) {
  emit_plain(d, map<by_truth_table>, d.take_type(), {kU32, kU32, kU32, kU32}, Unit::Logic,
             Spread::Moved);
}

uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t result = 0;
  for (uint32_t i = 0; i < 4; ++i) {
    const uint32_t choice = selector >> (4 * i);
    const uint32_t byte = ((choice & 4U) != 0 ? high : low) >> (8 * (choice & 3U)) & 0xFFU;
    result |= ((choice & 8U) != 0 ? (byte >> 7U) * 0xFF : byte) << (8 * i);
  }
  return result;
}

uint64_t permute_by_pattern(uint8_t pattern, const Values& in) {
  constexpr std::array<std::array<uint32_t, 4>, 6> kSelectors{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                               {0x5670, 0x6701, 0x7012, 0x0123},
                                                               {0x0000, 0x1111, 0x2222, 0x3333},
                                                               {0x3210, 0x3211, 0x3222, 0x3333},
                                                               {0x0000, 0x1110, 0x2210, 0x3210},
                                                               {0x1010, 0x3232, 0x1010, 0x3232}}};
  return permute(in[0], in[1], kSelectors[pattern][in[2] % 4]);
}

void permute_bytes(Decoder& d) {
  const int pattern = d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  emit_plain(d, pattern < 0 ? map<permute> : each<permute_by_pattern>, d.take_type(),
             {kU32, kU32, kU32}, Unit::Logic, Spread::Moved)
      .mode = std::max(pattern, 0);
}

struct BitMode {
  Type type;
  bool variant;  // .shiftamt or .clamp
};

uint64_t ones(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }
uint64_t length_of(uint64_t value) { return value == 0 ? 0 : 64 - __builtin_clzll(value); }

uint64_t population(BitMode /*mode*/, const Values& in) { return __builtin_popcountll(in[0]); }
uint64_t leading_zeros(BitMode mode, const Values& in) { return mode.type.bits - length_of(in[0]); }

uint64_t highest_bit(BitMode mode, const Values& in) {
  const Exact value = exact(in[0], mode.type);
  const uint64_t length = length_of(static_cast<uint64_t>(value < 0 ? ~value : value));
  return mode.variant && length > 0 ? mode.type.bits - length : length - 1;
}

uint64_t reversed(BitMode mode, const Values& in) {
  uint64_t result = 0;
  for (unsigned i = 0; i < mode.type.bits; ++i) result = result << 1U | (in[0] >> i & 1U);
  return result;
}

uint64_t extract_field(BitMode mode, const Values& in) {
  const uint64_t position = std::min<uint64_t>(in[1] % 256, mode.type.bits);
  const auto length = static_cast<uint8_t>(std::min<uint64_t>(in[2] % 256, mode.type.bits));
  return length == 0 ? 0 : exact(exact(in[0], mode.type) >> position, {mode.type.kind, length});
}

uint64_t insert_field(BitMode mode, const Values& in) {
  const uint64_t position = in[2] % 256;
  if (position >= mode.type.bits) return in[1];
  const uint64_t field = ones(in[3] % 256) << position;
  return (in[1] & ~field) | (in[0] << position & field);
}

uint64_t field_mask(BitMode mode, const Values& in) {
  const auto limited = [&](uint64_t value) {
    return mode.variant ? std::min<uint64_t>(value, 32) : value % 32;
  };
  return ones(limited(in[1])) << limited(in[0]);
}

uint64_t extend(BitMode mode, const Values& in) {
  const auto length =
      static_cast<uint8_t>(mode.variant ? std::min<uint64_t>(in[1], 32) : in[1] % 32);
  return length == 0 ? 0 : exact(in[0], {mode.type.kind, length});
}

uint64_t nth_set_bit(BitMode /*mode*/, const Values& in) {
  const auto offset = static_cast<int32_t>(in[2]);
  int64_t left = std::abs(int64_t{offset});
  for (uint64_t bit = in[1]; bit < kLanes; bit += offset > 0 ? 1 : -1) {
    if ((in[0] >> bit & 1U) != 0 && --left <= 0) return bit;
    if (offset == 0) break;
  }
  return ~0U;
}

// The first `Typed` inputs have the instruction's type, and the others are counts.
template <auto Function, size_t Typed, bool Counts, Spread How>
void bit_field(Decoder& d) {
  const BitMode mode{d.take_type(), d.take("shiftamt") || d.take_one_of({"clamp", "wrap"}) == 0};
  std::vector<Reg> ins;
  for (size_t i = 1; i < std::min(d.operand_count(), Values().size() + 1); ++i)
    ins.push_back(d.in(i, i <= Typed ? mode.type : kU32));
  d.emit(each<Function>, {d.out(0, Counts ? kU32 : mode.type)}, ins,
         Counts ? Unit::Special : Unit::Logic, How)
      .mode = pack(mode);
}

}  // namespace

Family bit_family() {
  return {{"and", logic<And, Spread::Moved, Form::And>},
          {"or", logic<Or, Spread::Moved, Form::Or>},
          {"xor", logic<Xor, Spread::Union, Form::Other>},
          {"not", logic<Not, Spread::Moved, Form::Other>},
          {"cnot", logical_not},
          {"shl", shift<ShiftLeft, Form::ShiftLeft>},
          {"shr", shift<ShiftRight, Form::Other>},
          {"shf", funnel_shift},
          {"lop3", three_way_logic},
          {"prmt", permute_bytes},
          {"popc", bit_field<population, 1, true, Spread::All>},
          {"clz", bit_field<leading_zeros, 1, true, Spread::Scaled>},
          {"bfind", bit_field<highest_bit, 1, true, Spread::Scaled>},
          {"fns", bit_field<nth_set_bit, 1, true, Spread::All>},
          {"brev", bit_field<reversed, 1, false, Spread::Moved>},
          {"bfe", bit_field<extract_field, 1, false, Spread::Moved>},
          {"bfi", bit_field<insert_field, 2, false, Spread::Moved>},
          {"bmsk", bit_field<field_mask, 0, false, Spread::All>},
          {"szext", bit_field<extend, 1, false, Spread::Moved>}};
}

}  // namespace warplab::sim
