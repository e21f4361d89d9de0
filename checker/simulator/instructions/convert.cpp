// cvt, between any two types.
#include <cmath>

#include "simulator/instructions/families.hpp"
#include "simulator/instructions/float_mode.hpp"

namespace warplab::sim {
namespace {

struct ConvertMode {
  enum Flag : uint8_t { Flushes = 1, Saturates = 2, Relu = 4, Finite = 8, ToWhole = 16 };

  Type to;
  Type from;
  Rounding rounding;
  uint8_t flags;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

template <class To, bool Truncates>
To float_to_integer(float value) {
  constexpr auto kLowest = static_cast<float>(std::numeric_limits<To>::min());
  constexpr auto kPastHighest = static_cast<float>(std::numeric_limits<To>::max());
  const float whole = Truncates ? value : std::nearbyint(value);
  const bool fits = whole > kLowest && whole < kPastHighest;
  const To beyond =
      whole > 0 ? std::numeric_limits<To>::max() : (whole < 0 ? std::numeric_limits<To>::min() : 0);
  return fits ? static_cast<To>(whole) : beyond;
}

double whole_number(double value, Rounding rounding) {
  if (rounding == Rounding::Nearest) return std::nearbyint(value);
  if (rounding == Rounding::TowardZero) return std::trunc(value);
  return rounding == Rounding::Down ? std::floor(value) : std::ceil(value);
}

uint64_t from_integer(const ConvertMode& mode, Exact value) {
  if (!mode.to.is_float())
    return exact(mode.has(ConvertMode::Saturates) ? saturate(value, mode.to) : value, mode.to);
  if (mode.has(ConvertMode::Saturates)) value = value > 0 ? 1 : 0;
  return round_to(format_of(mode.to), value < 0, value < 0 ? -value : value, 0, mode.rounding);
}

uint64_t to_integer(const ConvertMode& mode, double value) {
  if (!std::isnan(value))
    return saturate(static_cast<Exact>(std::clamp(value, -0x1p70, 0x1p70)), mode.to);
  return mode.from.wide() || mode.to.wide() ? exact(uint64_t{1} << (mode.to.bits - 1U), mode.to)
                                            : 0;
}

// To and from doubles, a NaN keeps its sign and as much of its payload as fits.
uint64_t converted_nan(const ConvertMode& mode, double value) {
  const FloatFormat format = format_of(mode.to);
  if (!mode.from.wide() && !mode.to.wide()) return format.nan();
  const uint64_t payload = bit_cast<uint64_t>(value) % kDouble.smallest_normal() >>
                           (kDouble.fraction_bits - format.fraction_bits);
  return (std::signbit(value) ? format.sign() : 0) | format.infinity() |
         format.smallest_normal() / 2 | payload;
}

uint64_t convert_one(const ConvertMode& mode, uint64_t bits) {
  if (!mode.from.is_float()) return from_integer(mode, exact(bits, mode.from));
  if (mode.from.kind == Type::Kind::BFloat && mode.to.is_float() && mode.to.bits == 32 &&
      mode.flags == 0)
    return bits << 16U;
  if (mode.has(ConvertMode::Flushes) && mode.from.bits == 32) {
    bits = bit_cast<uint32_t>(
        canonical(bit_cast<float>(static_cast<uint32_t>(flushed(bits, kSingle)))));
  }
  double value = to_double(bits, format_of(mode.from));
  if (mode.has(ConvertMode::ToWhole)) value = whole_number(value, mode.rounding);
  if (!mode.to.is_float()) return to_integer(mode, value);
  if (mode.has(ConvertMode::Saturates)) value = clamped_to_unit(value);
  if (mode.has(ConvertMode::Relu) && value <= 0) value = 0;
  if (std::isnan(value)) return converted_nan(mode, value);
  const FloatFormat format = format_of(mode.to);
  bits = from_double(value, format, mode.rounding);
  if (mode.has(ConvertMode::Finite) && bits % format.sign() == format.infinity()) --bits;
  return mode.has(ConvertMode::Flushes) && mode.to.bits == 32 ? flushed(bits, kSingle) : bits;
}

uint64_t convert_any(ConvertMode mode, const Values& in) {
  const uint64_t first = convert_one(mode, in[0]);
  return mode.to.paired ? first << 16U | convert_one(mode, in[1]) : first;
}

Handler quick_handler(const ConvertMode& mode) {
  const Type to = mode.to;
  const Type from = mode.from;
  if (!to.is_float() && !from.is_float() && mode.flags == 0) {
    return by_integer_type(to, [&](auto result) {
      using To = decltype(result);
      return by_integer_type(from,
                             [](auto value) -> Handler { return map<cast<To, decltype(value)>>; });
    });
  }
  const bool nearest = mode.rounding == Rounding::Nearest;
  if (to.is_float() && to.bits == 32 && !from.is_float() && nearest && mode.flags == 0) {
    return by_integer_type(from,
                           [](auto value) -> Handler { return map<cast<float, decltype(value)>>; });
  }
  if (to.is_float() && from.is_float() && to.bits + from.bits == 96 && nearest && mode.flags == 0) {
    return to.wide() ? map<cast<double, float>> : map<cast<float, double>>;
  }
  if (to.is_float() || to.bits != 32 || from.bits != 32 || mode.flags != ConvertMode::ToWhole)
    return nullptr;
  if (nearest)
    return to.is_signed() ? map<float_to_integer<int32_t, false>>
                          : map<float_to_integer<uint32_t, false>>;
  if (mode.rounding != Rounding::TowardZero) return nullptr;
  return to.is_signed() ? map<float_to_integer<int32_t, true>>
                        : map<float_to_integer<uint32_t, true>>;
}

template <class T>
uint32_t saturate_and_pack(int32_t a, int32_t b, uint32_t earlier) {
  const auto fit = [](int32_t value) -> uint32_t {
    return static_cast<std::make_unsigned_t<T>>(
        std::clamp<int32_t>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  };
  return (sizeof(T) == 1 ? earlier << 16U : 0) | fit(a) << (8 * sizeof(T)) | fit(b);
}

void convert_and_pack(Decoder& d) {
  const Type to = d.take_type();
  if (!d.take("sat") || to.bits > 16 || d.take_type().bits != 32) throw UnsupportedCode{};
  const Handler bytes =
      to.is_signed() ? map<saturate_and_pack<int8_t>> : map<saturate_and_pack<uint8_t>>;
  const Handler halves =
      to.is_signed() ? map<saturate_and_pack<int16_t>> : map<saturate_and_pack<uint16_t>>;
  const Reg earlier = to.bits == 8 ? d.in(3, d.take_type()) : d.constant(0);
  d.emit(to.bits == 8 ? bytes : halves, {d.out(0, kU32)}, {d.in(1, kS32), d.in(2, kS32), earlier},
         Unit::Logic, Spread::Moved);
}

void convert(Decoder& d) {
  if (d.take("pack")) {
    convert_and_pack(d);
    return;
  }
  const int rounding =
      std::max(0, d.take_one_of({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}));
  ConvertMode mode{d.take_type(), d.take_type(), static_cast<Rounding>(rounding % 4), 0};
  unsigned flag = 1;
  for (const char* modifier : {"ftz", "sat", "relu", "satfinite"}) {
    if (d.take(modifier)) mode.flags |= flag;
    flag *= 2;
  }
  if (rounding >= 4) mode.flags |= ConvertMode::ToWhole;
  const Handler quick = quick_handler(mode);
  Op& op = emit_plain(d, quick != nullptr ? quick : each<convert_any>, mode.to, {mode.from},
                      Unit::Special);
  op.mode = pack(mode);
  if (mode.to.is_float() || mode.from.is_float()) {
    // Integers and halves become floats in the ordinary pipes; the rest have a slow unit of their
    // own.
    if (mode.to.is_float() && mode.from.bits <= 32 && mode.to.bits <= 32 &&
        !mode.has(ConvertMode::ToWhole))
      op.unit = Unit::Logic;
    op.doubles =
        (mode.to.is_float() && mode.to.wide()) || (mode.from.is_float() && mode.from.wide());
  } else if (mode.flags == 0) {
    op.unit = mode.from.is_signed() && mode.to.bits > mode.from.bits ? Unit::Logic : Unit::None;
    op.spread = Spread::Moved;
    op.signed_byte = mode.from.is_signed() && mode.from.bits == 8;
    if (std::min(mode.to.bits, mode.from.bits) >= 32) op.form = Form::Copy;
  } else {
    op.unit = Unit::Logic;
  }
}

}  // namespace

Family convert_family() { return {{"cvt", convert}}; }

}  // namespace warplab::sim
