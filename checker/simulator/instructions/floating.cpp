// Arithmetic on floats, doubles and halves: quick handlers for the usual modes, and
// run_any_float for the rest.
#include <cmath>

#include "simulator/instructions/families.hpp"
#include "simulator/instructions/float_mode.hpp"

namespace warplab::sim {
namespace {

template <class T>
struct Quick {
  static T add(T a, T b) { return canonical(a + b, a, b); }
  static T subtract(T a, T b) { return canonical(a - b, a, b); }
  static T multiply(T a, T b) { return canonical(a * b, a, b); }
  static T divide(T a, T b) { return canonical(a / b, a, b); }
  static T reciprocal(T a) { return canonical(1 / a, a); }
  static T root(T a) { return canonical(std::sqrt(a), a); }
  static T negate(T a) { return std::isnan(a) ? canonical(a + a, a) : -a; }
  static T absolute(T a) { return std::isnan(a) ? canonical(a + a, a) : std::abs(a); }
  template <bool Greatest>
  static T extreme(T a, T b) {
    const T of_zeros = from_word<T>(Greatest ? to_word(a) & to_word(b) : to_word(a) | to_word(b));
    const T chosen = (Greatest ? a > b : a < b) ? a : b;
    const T number = a == b ? of_zeros : chosen;
    return !std::isnan(b) ? number : (!std::isnan(a) ? a : canonical(b + b, b));
  }
  template <bool NegatesProduct, bool NegatesAddend>
  static T fused(T a, T b, T c) {
    return canonical(std::fma(NegatesProduct ? -a : a, b, NegatesAddend ? -c : c), a, b, c);
  }

  static Handler handler(const FloatMode& mode) {
    if (mode.rounding != Rounding::Nearest || mode.flags % FloatMode::NegatesProduct != 0)
      return run_any_float;
    constexpr std::array<Handler, 4> kFused{map<fused<false, false>>, map<fused<true, false>>,
                                            map<fused<false, true>>, map<fused<true, true>>};
    switch (mode.arithmetic) {
      case Arithmetic::Add:
        return map<add>;
      case Arithmetic::Subtract:
        return map<subtract>;
      case Arithmetic::Multiply:
        return map<multiply>;
      case Arithmetic::Fused:
        return kFused.at(mode.flags / FloatMode::NegatesProduct);
      case Arithmetic::Divide:
        return map<divide>;
      case Arithmetic::Reciprocal:
        return map<reciprocal>;
      case Arithmetic::Root:
        return map<root>;
      case Arithmetic::Negate:
        return map<negate>;
      case Arithmetic::Absolute:
        return map<absolute>;
      case Arithmetic::Least:
        return map<extreme<false>>;
      case Arithmetic::Greatest:
        return map<extreme<true>>;
      default:
        return run_any_float;
    }
  }
};

Handler handler_for(const FloatMode& mode) {
  if (mode.type.is_half()) return run_any_float;
  return mode.type.wide() ? Quick<double>::handler(mode) : Quick<float>::handler(mode);
}

Form form_of(const FloatMode& mode) {
  if (mode.arithmetic == Arithmetic::Negate) return Form::FloatNegate;
  if (mode.names_rounding) return Form::Other;
  if (mode.arithmetic == Arithmetic::Multiply && !mode.has(FloatMode::Saturates))
    return Form::FusableMultiply;
  if (mode.arithmetic == Arithmetic::Add) return Form::FusableAdd;
  return mode.arithmetic == Arithmetic::Subtract ? Form::FusableSubtract : Form::Other;
}

void set_cost(Op& op, const FloatMode& mode) {
  const Arithmetic arithmetic = mode.arithmetic;
  op.unit = mode.type.wide() ? Unit::Double : Unit::Float;
  if (arithmetic >= Arithmetic::Negate) {
    op.unit = Unit::None;
  } else if (arithmetic >= Arithmetic::Divide && arithmetic <= Arithmetic::Tanh) {
    // An exact result is an approximate one, refined.
    if (mode.names_rounding) op.weight = 8;
    if (!mode.names_rounding) op.unit = Unit::Special;
  }
}

template <Arithmetic Which>
void arithmetic(Decoder& d) {
  const FloatMode mode = take_float_mode(d, Which);
  if (Which == Arithmetic::Divide) d.take("full");
  if (Which >= Arithmetic::Least && d.operand_count() > 3) throw UnsupportedCode{};
  Op& op = emit_plain(d, handler_for(mode), mode.type, {mode.type}, Unit::Float, Spread::All,
                      form_of(mode));
  op.mode = pack(mode);
  set_cost(op, mode);
}

struct CopySign {
  template <class T>
  static T of(T sign, T value) {
    constexpr T kSign = T{1} << (8 * sizeof(T) - 1);
    return (sign & kSign) | (value & ~kSign);
  }
};

void copy_sign(Decoder& d) {
  const Type type = d.take_type();
  emit_plain(d, sized<CopySign>(type), type, {type, type}, Unit::Logic, Spread::Moved);
}

template <class T>
void multiply_keeping_factors(Warp& warp, const Op& op) {
  for (int i = 0; i < 2; ++i)
    warp.write(op.out[i + 1], *reinterpret_cast<const PerLane<T>*>(warp.lanes<T>(op.in[i])));
  if (op.unit != Unit::None) handler_for(mode_of<FloatMode>(op))(warp, op);  // or nothing reads it
}

}  // namespace

bool can_fuse(const Op& multiply, const Op& add) {
  const auto product = mode_of<FloatMode>(multiply);
  const auto sum = mode_of<FloatMode>(add);
  return pack(product.type) == pack(sum.type) &&
         product.has(FloatMode::Flushes) == sum.has(FloatMode::Flushes);
}

void keep_factors(Op& multiply) {
  multiply.run = mode_of<FloatMode>(multiply).type.wide() ? multiply_keeping_factors<uint64_t>
                                                          : multiply_keeping_factors<uint32_t>;
}

void make_fused(Op& add, bool negate_product, bool negate_addend) {
  auto mode = mode_of<FloatMode>(add);
  mode.arithmetic = Arithmetic::Fused;
  if (negate_product) mode.flags |= FloatMode::NegatesProduct;
  if (negate_addend) mode.flags |= FloatMode::NegatesAddend;
  add.mode = pack(mode);
  add.run = handler_for(mode);
  add.form = Form::Other;
}

Family float_family() {
  using A = Arithmetic;
  return {{"add", arithmetic<A::Add>},
          {"sub", arithmetic<A::Subtract>},
          {"mul", arithmetic<A::Multiply>},
          {"fma", arithmetic<A::Fused>},
          {"mad", arithmetic<A::Fused>},
          {"div", arithmetic<A::Divide>},
          {"rcp", arithmetic<A::Reciprocal>},
          {"sqrt", arithmetic<A::Root>},
          {"rsqrt", arithmetic<A::ReciprocalRoot>},
          {"ex2", arithmetic<A::Exp2>},
          {"lg2", arithmetic<A::Log2>},
          {"sin", arithmetic<A::Sine>},
          {"cos", arithmetic<A::Cosine>},
          {"tanh", arithmetic<A::Tanh>},
          {"min", arithmetic<A::Least>},
          {"max", arithmetic<A::Greatest>},
          {"neg", arithmetic<A::Negate>},
          {"abs", arithmetic<A::Absolute>},
          {"copysign", copy_sign}};
}

}  // namespace warplab::sim
