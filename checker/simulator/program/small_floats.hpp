// Floating-point formats of any width, rounded in software.
#pragma once

#include <cstdint>

#include "simulator/program/type.hpp"

namespace warplab::sim {

enum class Rounding : uint8_t { Nearest, TowardZero, Down, Up, NearestAway };

struct FloatFormat {
  unsigned exponent_bits;
  unsigned fraction_bits;

  constexpr uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  constexpr uint64_t smallest_normal() const { return uint64_t{1} << fraction_bits; }
  constexpr uint64_t infinity() const { return sign() - smallest_normal(); }
  constexpr uint64_t nan() const { return sign() - 1; }  // the one that a GPU makes
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
};

constexpr FloatFormat kHalf{5, 10};
constexpr FloatFormat kBrain{8, 7};
constexpr FloatFormat kSingle{8, 23};
constexpr FloatFormat kDouble{11, 52};

FloatFormat format_of(Type type);

double to_double(uint64_t bits, FloatFormat format);
uint64_t from_double(double value, FloatFormat format, Rounding rounding = Rounding::Nearest);
// The bits of `significand` times 2 to the `exponent`.
uint64_t round_to(FloatFormat format, bool negative, uint64_t significand, int exponent,
                  Rounding rounding);

// Turns a subnormal number into a zero of the same sign.
inline uint64_t flushed(uint64_t bits, FloatFormat format) {
  return (bits & format.infinity()) == 0 ? bits & format.sign() : bits;
}

// What .sat does.
inline double clamped_to_unit(double value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

// The GPU's minimum and maximum: a number wins over NaN, and -0 is below +0.
double extreme(double a, double b, bool greatest, bool keeps_nan);

}  // namespace warplab::sim
