// The different sectors that a request touches, and what they cost the L1 cache.
#pragma once

#include "model/gpu/banks.hpp"
#include "simulator/machine/lanes.hpp"

namespace warplab::sim {

struct Sector {
  int64_t number;
  uint32_t bytes;  // a bit for each that is used
  int lanes;
};

struct CacheLine {
  int64_t number;
  Mask sectors;  // a bit for each of its four
};

// In order of their numbers.
template <size_t Capacity>
class Sectors {  // NOLINT(cppcoreguidelines-pro-type-member-init): only `count_` are ever read
 public:
  void clear() { count_ = 0; }

  void add(int64_t address, int size) {
    const int64_t number = address >> 5U;
    const uint32_t bytes = ((1U << static_cast<unsigned>(size)) - 1) << (address & 31);
    int place = count_;
    while (place > 0 && all_[place - 1].number > number) --place;
    if (place > 0 && all_[place - 1].number == number) {
      all_[place - 1].bytes |= bytes;
      ++all_[place - 1].lanes;
      return;
    }
    for (int i = count_; i > place; --i) all_[i] = all_[i - 1];
    all_[place] = {number, bytes, 1};
    ++count_;
  }

  const Sector* begin() const { return all_.data(); }
  const Sector* end() const { return all_.data() + count_; }
  int count() const { return count_; }

  // Returns how many there are.
  int list_lines(std::array<CacheLine, Capacity>& lines) const {
    int count = 0;
    for (const Sector& sector : *this) {
      if (count == 0 || lines[count - 1].number != sector.number >> 2U)
        lines[count++] = {sector.number >> 2U, 0};
      lines[count - 1].sectors |= lane_bit(static_cast<int>(sector.number & 3));
    }
    return count;
  }

 private:
  std::array<Sector, Capacity> all_;
  int count_ = 0;
};

// One global request. Its sectors are numbered from the start of its first lane's cache line.
struct GlobalRequestCost {
  Sectors<kLanes> sectors;
  int bytes = 0;
  std::array<CacheLine, kLanes> line_list;
  int lines = 0;
  int partial_sectors = 0;
  int wavefronts = 0;
  int64_t scattered_span = 0;  // in bytes, if the lanes are in no order

  void add_up() {
    constexpr uint64_t kLowestOfEachByte = 0x0101010101010101;
    std::array<uint64_t, 4> depths{};  // a byte for each bank, in each quarter of a line
    bytes = partial_sectors = 0;
    lines = sectors.list_lines(line_list);
    for (const Sector& sector : sectors) {
      bytes += lane_count(sector.bytes);

      partial_sectors += sector.bytes != ~0U ? 1 : 0;
      uint64_t words = sector.bytes | sector.bytes >> 2U;
      words |= words >> 1U;
      depths[sector.number & 3] += (words | words >> 4U << 32U) & kLowestOfEachByte;
    }
    // The cache has the banks of shared memory, and looks up four lines at a time.
    const auto banks = bit_cast<std::array<uint8_t, kBanks>>(depths);
    uint8_t deepest = 0;
    for (const uint8_t depth : banks) deepest = std::max(deepest, depth);
    wavefronts = std::max<int>(deepest, (lines + 3) / 4);
  }
};

}  // namespace warplab::sim
