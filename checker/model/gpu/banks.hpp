// How shared memory serves one request. Fitted to an H100's counters.
#pragma once

#include <array>
#include <cstdint>

namespace warplab {

constexpr int kBanks = 32;
constexpr int kBankBytes = 4;
constexpr int kSectorBytes = 32;
constexpr int kLineBytes = 128;

struct BankRequest {
  const std::array<int64_t, 32>& offsets;
  uint32_t lanes;
  int size;
  bool load;
};

struct BankCost {
  int wavefronts = 0;
  int fewest = 0;  // were no two words on one bank
};

// How many neighbouring lanes are served together. Only those can conflict.
int lanes_per_phase(const BankRequest& request);
BankCost bank_cost(const BankRequest& request);

}  // namespace warplab
