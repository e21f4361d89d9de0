// libFuzzer's entries. WARPLAB_FUZZ names the target.
#include <array>
#include <cstdint>

#include "judge/compile/tokens.hpp"
#include "model/lab/random.hpp"
#include "support/text.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const warplab::fuzz::Target kTarget =
      warplab::fuzz::targets().at(warplab::environment("WARPLAB_FUZZ"));
  kTarget({data, data + size});
  return 0;
}

// Nearly every change of bytes ends in a syntax error, so half of the changes are of whole words.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  constexpr std::array<std::string_view, 8> kEdges{
      "", "0", "-1", "3", "65", "2147483648", "4294967295", "18446744073709551615"};
  warplab::Random random(seed);
  std::string text(data, data + size);
  const std::vector<std::string_view> tokens = warplab::tokens_of(text);
  if (tokens.empty() || random.integer(0, 1) == 0) return LLVMFuzzerMutate(data, size, most);
  const auto any = [&](const auto& list) {
    return list[random.integer(0, static_cast<int>(list.size()) - 1)];
  };
  const std::string_view old = any(tokens);
  std::string fresh(random.integer(0, 2) == 0 ? any(kEdges) : any(tokens));
  if (random.integer(0, 7) == 0)
    fresh.insert(0, std::string(old) + (random.integer(0, 1) == 0 ? "." : ","));
  text.replace(old.data() - text.data(), old.size(), fresh);
  return text.copy(reinterpret_cast<char*>(data), most);
}
// NOLINTEND(readability-identifier-naming)
