#include "judge/timing/gpu_tools.hpp"

#include "judge/compile/gpu_target.hpp"
#include "judge/compile/nvcc.hpp"
#include "judge/execution/gpu.hpp"
#include "support/paths.hpp"

namespace warplab {
namespace {

constexpr const char* kStopwatchFile = "runner/stopwatch.cu";
constexpr const char* kProbeFile = "judge/timing/probe.cu";

fs::path compile_for_this_gpu(const char* name) {
  const fs::path file = checker_folder() / name;
  const std::string target = gpu_target_flag(require_gpu("timing").capability);
  return compile(load_source(file), {{"-c", "-O3", target, "-Xcompiler=-fPIC"}, {checker_folder()}})
      .required(file);
}

}  // namespace

fs::path build_stopwatch() {
  return link({compile_for_this_gpu(kStopwatchFile)}, {"-shared"}).required(kStopwatchFile);
}

fs::path build_probe() {
  return link({compile_for_this_gpu(kProbeFile), compile_for_this_gpu(kStopwatchFile)}, {})
      .required(kProbeFile);
}

}  // namespace warplab
