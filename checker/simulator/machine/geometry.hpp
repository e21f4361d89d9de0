#pragma once

#include <cstdint>
#include <string>

namespace warplab::sim {

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  // The coordinates of the element with that linear index.
  Dim3 at(uint64_t index) const {
    return {static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
            static_cast<uint32_t>(index / x / y)};
  }
  // "5" or "(5, 2)": only as many coordinates as this shape has.
  std::string name_of(uint64_t index) const {
    const Dim3 place = at(index);
    if (y == 1 && z == 1) return std::to_string(place.x);
    return "(" + std::to_string(place.x) + ", " + std::to_string(place.y) +
           (z == 1 ? "" : ", " + std::to_string(place.z)) + ")";
  }
};

// The simulated card is an H100, whatever GPU the machine has.
namespace limits {
constexpr int kMultiprocessors = 132;
constexpr int kThreadsPerBlock = 1024;
constexpr int kThreadsPerMultiprocessor = 2048;
constexpr int kBlocksPerMultiprocessor = 32;
constexpr int kRegistersPerMultiprocessor = 65536;
constexpr int kSharedPerBlock = 48 << 10;
constexpr int kSharedPerBlockOptIn = 227 << 10;
constexpr int kSharedPerMultiprocessor = 228 << 10;
constexpr int kL2Size = 50 << 20;
constexpr uint64_t kMemorySize = uint64_t{81079} << 20U;
constexpr Dim3 kLargestBlock{1024, 1024, 64};
constexpr Dim3 kLargestGrid{2147483647, 65535, 65535};
}  // namespace limits

}  // namespace warplab::sim
