#include "model/gpu/banks.hpp"

#include <algorithm>

namespace warplab {
namespace {

bool has(uint32_t lanes, unsigned lane) { return (lanes >> lane & 1U) != 0; }

bool lanes_pair_up(const BankRequest& request, unsigned distance) {
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (has(request.lanes, lane) && has(request.lanes, lane ^ distance) &&
        request.offsets[lane] != request.offsets[lane ^ distance])
      return false;
  }
  return true;
}

// A quicker way to deepest_bank, with a bit for each row of banks. -1 if the lanes are more than 32
// rows from the first one.
int deepest_bank_if_near(const BankRequest& request, uint32_t lanes, int shift) {
  if (lanes == 0) return 0;
  const int64_t lowest_row = request.offsets[__builtin_ctz(lanes)] / kLineBytes - 32;
  std::array<uint64_t, kBanks> rows{};
  uint64_t all_rows = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const auto offset = static_cast<uint64_t>(request.offsets[__builtin_ctz(lanes)]);
    const uint64_t row = offset / kLineBytes - lowest_row;
    all_rows |= row;
    rows[offset % kLineBytes >> shift] |= uint64_t{1} << (row % 64);
  }
  if (all_rows >= 64) return -1;
  for (int depth = 1;; ++depth) {
    uint64_t left = 0;
    for (uint64_t& bank : rows) left |= bank &= bank - 1;
    if (left == 0) return depth;
  }
}

// The most different words on any one bank. Lanes that want the same word share it.
int deepest_bank(const BankRequest& request, uint32_t lanes) {
  const int shift = request.size <= kBankBytes ? 2 : __builtin_ctz(request.size);
  const int groups = kLineBytes >> shift;
  if (const int depth = deepest_bank_if_near(request, lanes, shift); depth >= 0) return depth;
  std::array<uint8_t, kBanks> depth{};
  std::array<std::array<int32_t, 32>, kBanks> held;  // only the first `depth` of each are read
  int deepest = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const auto word = static_cast<int32_t>(request.offsets[__builtin_ctz(lanes)] >> shift);
    const int bank = word & (groups - 1);
    int32_t* const end = held[bank].data() + depth[bank];
    if (std::find(held[bank].data(), end, word) != end) continue;
    *end = word;
    deepest = std::max<int>(deepest, ++depth[bank]);
  }
  return deepest;
}

}  // namespace

int lanes_per_phase(const BankRequest& request) {
  if (request.size <= kBankBytes) return 32;
  const bool paired = request.load && (lanes_pair_up(request, 1) || lanes_pair_up(request, 2));
  return kLineBytes / request.size * (paired ? 2 : 1);
}

BankCost bank_cost(const BankRequest& request) {
  const auto width = static_cast<unsigned>(lanes_per_phase(request));
  BankCost cost;
  for (unsigned first = 0; first < 32; first += width) {
    const int depth = deepest_bank(request, request.lanes & ~0U >> (32 - width) << first);
    cost.wavefronts += depth;
    cost.fewest += depth > 0 ? 1 : 0;
  }
  return cost;
}

}  // namespace warplab
