#include "judge/compile/gpu_target.hpp"

#include <algorithm>

#include "judge/compile/cache.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::vector<int> ask_nvcc_for_capabilities() {
  const fs::path& nvcc = toolchain().nvcc;
  const std::string listing =
      cached_text("capabilities\n" + file_identity(nvcc) + file_identity(toolchain().runtime), [&] {
        const ProcessResult result = run_to_end({{nvcc, "--list-gpu-code"}}, 60);
        if (!result.succeeded()) throw Error("{} does not run: {}", nvcc.string(), result.output);
        return result.output;
      });
  std::vector<int> capabilities;
  for (const std::string& line : split(listing, '\n')) {
    if (starts_with(line, "sm_")) capabilities.push_back(std::stoi(line.substr(3)));
  }
  std::sort(capabilities.begin(), capabilities.end());
  return capabilities;
}

}  // namespace

const std::vector<int>& supported_capabilities() {
  static const std::vector<int> kSupported = ask_nvcc_for_capabilities();
  return kSupported;
}

std::string gpu_target_flag(int capability, const std::vector<int>& supported) {
  const auto newer = std::upper_bound(supported.begin(), supported.end(), capability);
  if (newer == supported.begin()) {
    throw Error(
        "this nvcc cannot compile for a GPU of compute capability {}.{}. Use an older "
        "version of CUDA, or add --on simulator",
        capability / 10, capability % 10);
  }
  const int nearest = *(newer - 1);
  return fmt::format("-gencode=arch=compute_{0},code={1}_{0}", nearest,
                     nearest == capability ? "sm" : "compute");
}

std::vector<std::string> portable_target_flags(const std::vector<int>& supported) {
  // Machine code runs on the later GPUs of its major version. The driver compiles the PTX for any
  // others, and the simulator runs the PTX too.
  std::vector<std::string> flags{"-gencode=arch=compute_90,code=[compute_90,sm_90]"};
  for (const int capability : {75, 80, 100, 120}) {
    if (std::binary_search(supported.begin(), supported.end(), capability))
      flags.push_back(gpu_target_flag(capability, supported));
  }
  return flags;
}

}  // namespace warplab
