// Seeded random numbers, for the data of a lab's cases.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace warplab {

// SplitMix64. The standard library's distributions differ between implementations, and a seed
// must give the same data on every machine.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
    return z ^ (z >> 31U);
  }

  // An independent stream, which leaves this one as it is.
  Random fork(uint64_t index) const {
    return Random(Random(state_).next() ^ Random(~index).next());
  }

  // Both ends are included.
  int integer(int low, int high) {
    const uint64_t range = static_cast<uint64_t>(int64_t{high} - low) + 1;
    return static_cast<int>(low + static_cast<int64_t>(((next() >> 32U) * range) >> 32U));
  }

  double real(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53;
  }

  double pick(std::initializer_list<double> values) {
    return values.begin()[integer(0, static_cast<int>(values.size()) - 1)];
  }

 private:
  uint64_t state_;
};

}  // namespace warplab
