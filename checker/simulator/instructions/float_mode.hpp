// What the modifiers of a floating-point instruction ask for, at any width.
#pragma once

#include "simulator/decoder/lanewise.hpp"
#include "simulator/program/small_floats.hpp"

namespace warplab::sim {

enum class Arithmetic : uint8_t {
  Add,
  Subtract,
  Multiply,
  Fused,
  Divide,
  Reciprocal,
  Root,
  ReciprocalRoot,
  Exp2,
  Log2,
  Sine,
  Cosine,
  Tanh,
  Least,
  Greatest,
  Negate,
  Absolute,
};

struct FloatMode {
  enum Flag : uint8_t {
    Flushes = 1,
    Saturates = 2,
    Relu = 4,
    KeepsNan = 8,
    Approximate = 16,
    NegatesProduct = 32,
    NegatesAddend = 64,
  };

  Type type;
  Arithmetic arithmetic;
  Rounding rounding;
  bool names_rounding;
  uint8_t flags;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool plain() const { return flags == 0 && rounding == Rounding::Nearest; }
};

FloatMode take_float_mode(Decoder& d, Arithmetic arithmetic);

// Any arithmetic in any mode, slowly. Halves that come in pairs are done one after the other.
uint64_t float_result(FloatMode mode, const Values& in);
// The handler for float_result, which sets the host's rounding while it runs.
void run_any_float(Warp& warp, const Op& op);

// These two replace a NaN that the host made with the one that a GPU makes, since x86 and Arm
// differ. For floats there is only one, whatever went in.
inline float canonical(float value, float /*a*/ = 0, float /*b*/ = 0, float /*c*/ = 0) {
  return value == value ? value : bit_cast<float>(uint32_t{0x7FFFFFFF});
}
// For doubles it is a NaN among the inputs, or else one with its sign bit set.
inline double canonical(double value, double a, double b = 0, double c = 0) {
  constexpr uint64_t kQuietBit = uint64_t{1} << 51U;
  if (value == value) return value;
  for (const double input : {a, b, c}) {
    if (input != input) return bit_cast<double>(bit_cast<uint64_t>(input) | kQuietBit);
  }
  return bit_cast<double>(kDouble.sign() | kDouble.infinity() | kQuietBit);
}

}  // namespace warplab::sim
