#include "simulator/program/small_floats.hpp"

#include <cmath>

#include "simulator/program/op.hpp"

namespace warplab::sim {

FloatFormat format_of(Type type) {
  if (type.is_half()) return type.kind == Type::Kind::BFloat ? kBrain : kHalf;
  return type.wide() ? kDouble : kSingle;
}

double to_double(uint64_t bits, FloatFormat format) {
  if (format.exponent_bits == kDouble.exponent_bits) return bit_cast<double>(bits);
  const uint64_t magnitude = bits & (format.sign() - 1);
  uint64_t wide = magnitude << (kDouble.fraction_bits - format.fraction_bits);
  if ((bits & format.sign()) != 0) wide |= kDouble.sign();
  if (magnitude >= format.infinity()) return bit_cast<double>(wide | kDouble.infinity());
  const auto rebias = static_cast<uint64_t>(2 * kDouble.bias() - format.bias())
                      << kDouble.fraction_bits;
  return bit_cast<double>(wide) * bit_cast<double>(rebias);
}

uint64_t round_to(FloatFormat format, bool negative, uint64_t significand, int exponent,
                  Rounding rounding) {
  const uint64_t sign = negative ? format.sign() : 0;
  if (significand == 0) return sign;
  const int top = std::max(63 - __builtin_clzll(significand) + exponent, 1 - format.bias());
  const int dropped = top - static_cast<int>(format.fraction_bits) - exponent;
  uint64_t kept = 0;
  uint64_t rest = 1;  // the dropped bits, from the top of the word down
  if (dropped <= 0) {
    kept = significand << -dropped;
    rest = 0;
  } else if (dropped <= 64) {
    kept = significand >> (dropped - 1) >> 1U;
    rest = significand << (64 - dropped);
  }
  constexpr uint64_t kHalfway = uint64_t{1} << 63U;
  const bool outward = rounding == (negative ? Rounding::Down : Rounding::Up);
  const bool nearest = rounding == Rounding::Nearest || rounding == Rounding::NearestAway;
  const bool tie_goes_up = rounding == Rounding::NearestAway || kept % 2 == 1;
  const bool up =
      nearest ? rest > kHalfway || (rest == kHalfway && tie_goes_up) : outward && rest != 0;
  const uint64_t bits = (static_cast<uint64_t>(top + format.bias() - 1) << format.fraction_bits) +
                        kept + (up ? 1 : 0);
  return sign | std::min(bits, format.infinity() - (nearest || outward ? 0 : 1));
}

uint64_t from_double(double value, FloatFormat format, Rounding rounding) {
  const auto bits = bit_cast<uint64_t>(value);
  if (format.exponent_bits == kDouble.exponent_bits) return bits;
  if (std::isnan(value)) return format.nan();
  if (std::isinf(value)) return format.infinity() | (value < 0 ? format.sign() : 0);
  const auto field = static_cast<int>((bits & kDouble.infinity()) >> kDouble.fraction_bits);
  const uint64_t significand =
      bits % kDouble.smallest_normal() + (field > 0 ? kDouble.smallest_normal() : 0);
  return round_to(format, std::signbit(value), significand,
                  std::max(field, 1) - kDouble.bias() - static_cast<int>(kDouble.fraction_bits),
                  rounding);
}

double extreme(double a, double b, bool greatest, bool keeps_nan) {
  if (std::isnan(a) || std::isnan(b)) {
    if (keeps_nan || std::isnan(a) == std::isnan(b)) return b + a;
    return std::isnan(a) ? b : a;
  }
  const bool a_is_less = a == b ? std::signbit(a) : a < b;
  return a_is_less == greatest ? b : a;
}

}  // namespace warplab::sim
