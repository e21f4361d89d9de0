// Integer arithmetic.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

struct Add {
  template <class T>
  static T of(T a, T b) {
    return a + b;
  }
};
struct Subtract {
  template <class T>
  static T of(T a, T b) {
    return a - b;
  }
};
struct Negate {
  template <class T>
  static T of(T a) {
    return 0 - a;
  }
};
struct Multiply {
  template <class T>
  static T of(T a, T b) {
    return a * b;
  }
};
struct MultiplyAdd {
  template <class T>
  static T of(T a, T b, T c) {
    return a * b + c;
  }
};
struct Least {
  template <class T>
  static T of(T a, T b) {
    return std::min(a, b);
  }
};
struct Greatest {
  template <class T>
  static T of(T a, T b) {
    return std::max(a, b);
  }
};
struct Absolute {
  template <class T>
  static T of(T a) {
    return static_cast<T>(a > 0 ? Word<T>(a) : 0 - Word<T>(a));
  }
};

template <class T>
using Doubled = std::conditional_t<sizeof(T) == 4, uint64_t, uint32_t>;

struct WideProduct {
  template <class T>
  static Doubled<T> of(T a, T b) {
    return Doubled<T>(a) * Doubled<T>(b);
  }
};
struct WideProductAdd {
  template <class T>
  static Doubled<T> of(T a, T b, Doubled<T> c) {
    return WideProduct::of(a, b) + c;
  }
};
struct HighProduct {
  template <class T>
  static T of(T a, T b) {
    __extension__ using Full = std::conditional_t<sizeof(T) == 8, unsigned __int128, uint64_t>;
    return static_cast<T>(Full(a) * Full(b) >> (8 * sizeof(T)));
  }
};

// Division by zero gives all ones, and does not trap.
struct Divide {
  template <class T>
  static T of(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 - Word<T>(a)
                                                                         : Word<T>(a / b));
  }
};
struct Remainder {
  template <class T>
  static T of(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b);
  }
};

enum class Sum : uint8_t { Add, Subtract, Least, Greatest };

struct SumMode {
  Type type;
  Sum sum;
  bool saturates;
  bool relu;
};

uint64_t unusual_sum(SumMode mode, const Values& in) {
  uint64_t result = 0;
  for (unsigned shift = 0; shift <= (mode.type.paired ? 16U : 0U); shift += 16) {
    const Exact a = exact(in[0] >> shift, mode.type);
    const Exact b = exact(in[1] >> shift, mode.type);
    Exact value =
        std::array{a + b, a - b, std::min(a, b), std::max(a, b)}[static_cast<size_t>(mode.sum)];
    if (mode.saturates) value = saturate(value, mode.type);
    if (mode.relu) value = std::max(value, Exact{0});
    result |= static_cast<uint64_t>(exact(value, {Type::Kind::Unsigned, mode.type.bits})) << shift;
  }
  return result;
}

// in[2] is the carry. It is set after a subtraction that did not borrow, as in the hardware.
template <class T, bool Subtracts>
void add_with_carry(Warp& warp, const Op& op) {
  for_lanes(warp.active(), [&](int lane) {
    const T b = warp.lanes<T>(op.in[1])[lane];
    const Exact sum = Exact{warp.lanes<T>(op.in[0])[lane]} + static_cast<T>(Subtracts ? ~b : b) +
                      warp.input(op, 2, lane);
    warp.lanes<T>(op.out[0])[lane] = static_cast<T>(sum);
    if (op.outs > 1)
      warp.set(op.out[1], false, lane, static_cast<uint64_t>(sum >> (8 * sizeof(T))));
  });
}

void emit_carrying(Decoder& d, Type type, bool subtracts, Reg a, Reg b, bool carries_out) {
  const Reg carry_in = d.name().back() == 'c' ? d.carry_flag() : d.constant(subtracts ? 1 : 0);
  std::vector<Reg> outs{d.out(0, type)};
  if (carries_out) outs.push_back(d.carry_flag());
  const Handler narrow =
      subtracts ? add_with_carry<uint32_t, true> : add_with_carry<uint32_t, false>;
  const Handler wide = subtracts ? add_with_carry<uint64_t, true> : add_with_carry<uint64_t, false>;
  d.emit(type.wide() ? wide : narrow, outs, {a, b, carry_in}, Unit::Logic);
}

template <Sum Which>
void sum(Decoder& d) {
  const Type type = d.take_type();
  const bool carries_out = d.take("cc");
  if (carries_out || d.name().back() == 'c') {
    emit_carrying(d, type, Which == Sum::Subtract, d.in(1, type), d.in(2, type), carries_out);
    return;
  }
  const SumMode mode{type, Which, d.take("sat"), d.take("relu")};
  if (mode.saturates || mode.relu || type.paired) {
    emit_plain(d, each<unusual_sum>, type, {type, type}, Unit::Logic).mode = pack(mode);
    return;
  }
  constexpr auto kIndex = static_cast<size_t>(Which);
  const std::array run{sized<Add>, sized<Subtract>, typed<Least>, typed<Greatest>};
  const std::array form{Form::Add, Form::Subtract, Form::Other, Form::Other};
  emit_plain(d, run[kIndex](type), type, {type, type}, Unit::Logic,
             Which <= Sum::Subtract ? Spread::Upward : Spread::All, form[kIndex])
      .weight = type.wide() ? 2 : 1;
}

enum Part : uint8_t { Low, High, Wide };

Part take_part(Decoder& d) {
  const int part = d.take_one_of({"lo", "hi", "wide"});
  if (part < 0 || (part == Wide && d.peek_type().wide())) throw UnsupportedCode{};
  return static_cast<Part>(part);
}

void multiply(Decoder& d) {
  const Part part = take_part(d);
  const Type type = d.take_type();
  const Handler run =
      std::array{sized<Multiply>, typed<HighProduct>, typed<WideProduct>}[part](type);
  emit_plain(d, run, part == Wide ? type.doubled() : type, {type, type}, Unit::Multiply,
             Spread::Scaled, part == High ? Form::Other : Form::Multiply)
      .weight = type.wide() ? 3 : 1;
}

// Adds operand 3 to a product that has been emitted.
void add_to_product(Decoder& d, Type type, Reg product) {
  const bool carries_out = d.take("cc");
  const Reg addend = d.in(3, type);
  if (carries_out || d.name() == "madc") {
    emit_carrying(d, type, false, product, addend, carries_out);
  } else {
    d.emit(each<unusual_sum>, {d.out(0, type)}, {product, addend}).mode =
        pack(SumMode{type, Sum::Add, d.take("sat"), false});
  }
}

void multiply_add(Decoder& d) {
  const Part part = take_part(d);
  const Type type = d.take_type();
  if (part == Wide) {
    emit_plain(d, typed<WideProductAdd>(type), type.doubled(), {type, type, type.doubled()},
               Unit::Multiply, Spread::Scaled, Form::MultiplyAdd);
  } else if (part == Low && d.name() == "mad" && !d.has("cc")) {
    emit_plain(d, sized<MultiplyAdd>(type), type, {type, type, type}, Unit::Multiply,
               Spread::Scaled, Form::MultiplyAdd)
        .weight = type.wide() ? 3 : 1;
  } else {
    const Reg product = d.temporary(type.wide());
    d.emit(part == Low ? sized<Multiply>(type) : typed<HighProduct>(type), {product},
           {d.in(1, type), d.in(2, type)}, Unit::Multiply);
    add_to_product(d, type, product);
  }
}

template <class T, Part Which>
uint32_t product_of_24_bits(uint32_t a, uint32_t b) {
  const auto low_bits = [](uint32_t value) { return int64_t{static_cast<T>(value << 8U) >> 8}; };
  return static_cast<uint32_t>(low_bits(a) * low_bits(b) >> (Which == High ? 16 : 0));
}

void multiply_24_bits(Decoder& d) {
  const bool high = take_part(d) == High;
  const Type type = d.take_type();
  const Handler with_sign =
      high ? map<product_of_24_bits<int32_t, High>> : map<product_of_24_bits<int32_t, Low>>;
  const Handler without =
      high ? map<product_of_24_bits<uint32_t, High>> : map<product_of_24_bits<uint32_t, Low>>;
  const bool adds = d.name() == "mad24";
  const Reg product = adds ? d.temporary(false) : d.out(0, type);
  d.emit(type.is_signed() ? with_sign : without, {product}, {d.in(1, type), d.in(2, type)},
         Unit::Multiply, Spread::Scaled)
      .weight = 3;
  if (adds) add_to_product(d, type, product);
}

uint64_t absolute_difference(Type type, const Values& in) {
  const Exact difference = exact(in[0], type) - exact(in[1], type);
  return static_cast<uint64_t>(difference < 0 ? -difference : difference) + in[2];
}

void sum_of_differences(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, each<absolute_difference>, type, {type, type, type}, Unit::Logic).mode = pack(type);
}

template <class Operation>
void division(Decoder& d) {
  const Type type = d.take_type();
  // There is no divider: it takes a reciprocal and corrections, unless the divisor is known.
  const int weight = d.operand(2).kind == ptx::Operand::Kind::Integer ? 4 : 20;
  Op& op = emit_plain(d, typed<Operation>(type), type, {type, type}, Unit::Multiply);
  op.weight = type.wide() ? 4 * weight : weight;
  op.divides = d.operand(2).kind != ptx::Operand::Kind::Integer;
}

void negate(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, sized<Negate>(type), type, {type}, Unit::None, Spread::Upward);
}

void absolute(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, typed<Absolute>(type), type, {type}, Unit::Logic);
}

// A is the type of the first operand's elements, of which it has four or two.
template <class A, class B, int FirstByte>
uint32_t dot(uint32_t a, uint32_t b, uint32_t sum) {
  for (size_t i = 0; i < 4 / sizeof(A); ++i) {
    sum += static_cast<A>(a >> (8 * sizeof(A) * i)) * static_cast<B>(b >> (8 * (FirstByte + i)));
  }
  return sum;
}

template <class Signed, int FirstByte>
Handler dot_handler(Type a, Type b) {
  using Unsigned = std::make_unsigned_t<Signed>;
  if (a.is_signed())
    return b.is_signed() ? map<dot<Signed, int8_t, FirstByte>>
                         : map<dot<Signed, uint8_t, FirstByte>>;
  return b.is_signed() ? map<dot<Unsigned, int8_t, FirstByte>>
                       : map<dot<Unsigned, uint8_t, FirstByte>>;
}

void dot_product(Decoder& d) {
  const Type a = d.take_type();
  const Type b = d.take_type();
  Handler run = dot_handler<int8_t, 0>(a, b);
  if (d.name() == "dp2a")
    run = d.take_one_of({"lo", "hi"}) == 1 ? dot_handler<int16_t, 2>(a, b)
                                           : dot_handler<int16_t, 0>(a, b);
  emit_plain(d, run, kU32, {kU32, kU32, kU32}, Unit::Multiply, Spread::Scaled);
}

}  // namespace

Family integer_family() {
  return {{"add", sum<Sum::Add>},
          {"addc", sum<Sum::Add>},
          {"sub", sum<Sum::Subtract>},
          {"subc", sum<Sum::Subtract>},
          {"min", sum<Sum::Least>},
          {"max", sum<Sum::Greatest>},
          {"mul", multiply},
          {"mad", multiply_add},
          {"madc", multiply_add},
          {"mul24", multiply_24_bits},
          {"mad24", multiply_24_bits},
          {"sad", sum_of_differences},
          {"div", division<Divide>},
          {"rem", division<Remainder>},
          {"neg", negate},
          {"abs", absolute},
          {"dp4a", dot_product},
          {"dp2a", dot_product}};
}

}  // namespace warplab::sim
