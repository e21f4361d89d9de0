#include "simulator/instructions/float_mode.hpp"

#include <cfenv>
#include <cmath>

namespace warplab::sim {
namespace {

// A sum that can be rounded again, to a narrower format, without error: if inexact, it is odd.
double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || error == 0 || bit_cast<uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, error * INFINITY);
}

// Each of these is exact in double, or has bits enough to be rounded a second time.
double fused(const FloatMode& mode, double a, double b, double c) {
  if (mode.has(FloatMode::NegatesProduct)) a = -a;
  if (mode.has(FloatMode::NegatesAddend)) c = -c;
  const bool one_way = mode.rounding != Rounding::Nearest;  // rounding twice that way is harmless
  return mode.type.wide() || one_way ? std::fma(a, b, c) : sum_rounded_to_odd(a * b, c);
}

double divide(const FloatMode& mode, double a, double b) {
  // The quick division multiplies by a reciprocal, which is zero for the largest divisors.
  const bool underflows = mode.has(FloatMode::Approximate) && std::abs(b) > 0x1p126;
  return underflows ? a * std::copysign(0.0, b) : a / b;
}

double compute(const FloatMode& mode, double a, double b, double c) {
  switch (mode.arithmetic) {
    case Arithmetic::Add:
      return a + b;
    case Arithmetic::Subtract:
      return a - b;
    case Arithmetic::Multiply:
      return a * b;
    case Arithmetic::Fused:
      return fused(mode, a, b, c);
    case Arithmetic::Divide:
      return divide(mode, a, b);
    case Arithmetic::Reciprocal:
      return 1 / a;
    case Arithmetic::Root:
      return std::sqrt(a);
    case Arithmetic::ReciprocalRoot:
      return 1 / std::sqrt(a);
    case Arithmetic::Exp2:
      return std::exp2(a);
    case Arithmetic::Log2:
      return std::log2(a);
    case Arithmetic::Sine:
      return std::sin(a);
    case Arithmetic::Cosine:
      return std::cos(a);
    case Arithmetic::Tanh:
      return std::tanh(a);
    case Arithmetic::Negate:
      return std::isnan(a) ? a + a : -a;
    case Arithmetic::Absolute:
      return std::isnan(a) ? a + a : std::abs(a);
    default:
      return extreme(a, b, mode.arithmetic == Arithmetic::Greatest, mode.has(FloatMode::KeepsNan));
  }
}

uint64_t one_result(const FloatMode& mode, Values in) {
  const FloatFormat format = format_of(mode.type);
  // These two look at the upper half of a double alone, and give only an upper half.
  const bool coarse =
      mode.type.wide() && mode.has(FloatMode::Approximate) && mode.has(FloatMode::Flushes);
  const uint64_t kept = coarse ? 0xFFFFFFFF00000000 : ~uint64_t{0};
  for (uint64_t& bits : in)
    bits = (mode.has(FloatMode::Flushes) ? flushed(bits, format) : bits) & kept;
  const double a = to_double(in[0], format);
  const double b = to_double(in[1], format);
  const double c = to_double(in[2], format);
  double value = canonical(compute(mode, a, b, c), a, b, c);
  if (mode.has(FloatMode::Saturates)) value = clamped_to_unit(value);
  if (mode.has(FloatMode::Relu) && value <= 0) value = 0;
  if (coarse && std::isnan(value)) return kDouble.nan() & kept;
  // A product is flushed if it would be subnormal when rounded to full precision.
  const bool product =
      mode.arithmetic == Arithmetic::Multiply || mode.arithmetic == Arithmetic::Fused;
  if (product && mode.has(FloatMode::Flushes) && mode.type.bits == 32 &&
      from_double(std::abs(2 * value), format, mode.rounding) < 2 * format.smallest_normal())
    value *= 0;
  const uint64_t bits = from_double(value, format, mode.rounding) & kept;
  return mode.has(FloatMode::Flushes) ? flushed(bits, format) : bits;
}

}  // namespace

FloatMode take_float_mode(Decoder& d, Arithmetic arithmetic) {
  const int rounding = d.take_one_of({"rn", "rz", "rm", "rp"});
  FloatMode mode{d.take_type(), arithmetic, static_cast<Rounding>(std::max(rounding, 0)),
                 rounding >= 0};
  unsigned flag = 1;
  for (const char* modifier : {"ftz", "sat", "relu", "NaN", "approx"}) {
    if (d.take(modifier)) mode.flags |= flag;
    flag *= 2;
  }
  return mode;
}

uint64_t float_result(FloatMode mode, const Values& in) {
  const uint64_t low = one_result(mode, in);
  return mode.type.paired
             ? low | one_result(mode, {in[0] >> 16U, in[1] >> 16U, in[2] >> 16U}) << 16U
             : low;
}

void run_any_float(Warp& warp, const Op& op) {
  constexpr std::array kHostModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const Rounding rounding = mode_of<FloatMode>(op).rounding;
  if (rounding != Rounding::Nearest) std::fesetround(kHostModes.at(static_cast<size_t>(rounding)));
  each<float_result>(warp, op);
  if (rounding != Rounding::Nearest) std::fesetround(FE_TONEAREST);
}

}  // namespace warplab::sim
