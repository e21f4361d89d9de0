// libFuzzer's entry. WARPLAB_FUZZ names the target.
#include <cstdint>

#include "support/text.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const warplab::fuzz::Target kTarget =
      warplab::fuzz::targets().at(warplab::environment("WARPLAB_FUZZ"));
  kTarget({data, data + size});
  return 0;
}
