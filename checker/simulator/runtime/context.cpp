#include "simulator/runtime/context.hpp"

#include <dlfcn.h>

#include <csignal>

#include "model/protocol/simulator_environment.hpp"
#include "simulator/runtime/host_lines.hpp"
#include "simulator/runtime/messages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab::sim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

uint64_t setting(const char* variable, uint64_t usual) {
  const uint64_t value = std::strtoull(environment(variable).c_str(), nullptr, 10);
  return value > 0 ? value : usual;
}

// Never destroyed, since the program's own destructors may make calls.
Context& the_context() {
  static Context& context = *new Context;
  return context;
}

void flush_printed() {
  const std::string text = std::exchange(the_context().printed, "");
  std::fwrite(text.data(), 1, text.size(), stdout);
}

// Nothing was damaged if the address is the device's, so it is safe to do this much here.
void explain_segmentation_fault(int signal, siginfo_t* info, void* /*registers*/) {
  std::signal(signal, SIG_DFL);
  const Region* region =
      the_context().device.memory.nearest(reinterpret_cast<uint64_t>(info->si_addr));
  if (region == nullptr || region->host_can_reach()) return;
  std::fflush(nullptr);
  send_message(problem::Stopped{problem::Stopped::Reason::DevicePointerOnHost, "",
                                CallStack::here().line()});
}

void report_failed_call(const std::string& name, cudaError_t code, finding::FailedCall mistake) {
  mistake.call = name;
  mistake.error = cudaGetErrorName(code);
  const bool launch = name.empty() && mistake.rule != ApiRule::NotAKernel;
  const SourceLine place = CallStack::here().line();
  const Finding finding{launch ? FindingKind::InvalidLaunch : FindingKind::ApiError, mistake,
                        place.file, place.line};
  // A program may well try a large allocation, and go on with a smaller one.
  if (code == cudaErrorMemoryAllocation) {
    send_message(ProvisionalFinding{finding});
  } else {
    send_message(finding);
  }
}

// The toolkit's own runtime has the words for each error, and needs no GPU to give them.
const char* ask_the_toolkit(const char* function, cudaError_t error) {
  static void* const kRuntime = dlopen(toolchain().runtime.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const found = kRuntime != nullptr ? dlsym(kRuntime, function) : nullptr;
  return found != nullptr ? reinterpret_cast<const char* (*)(cudaError_t)>(found)(error)
                          : "unrecognized error code";
}

}  // namespace

Context::Context() {
  device.stall_limit = setting(kStallLimitVariable, kDefaultStallLimit);
  device.host_threads = static_cast<int>(setting(kThreadsVariable, core_count()));
  launch_options.run_debug_build = !environment(kRunDebugBuildVariable).empty();
  launch_options.count = !environment(kCountVariable).empty();
  std::atexit(flush_printed);
  struct sigaction action{};
  action.sa_sigaction = explain_segmentation_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

void Context::synchronise() {
  flush_printed();
  fault_seen = fault != cudaSuccess;
  if (fault_seen) throw CallFailure{fault};
}

Stream Context::check_stream(cudaStream_t stream) {
  constexpr uint64_t kLastBuiltIn = 2;  // cudaStreamPerThread
  return bit_cast<uint64_t>(stream) > kLastBuiltIn ? streams.at(stream) : Stream();
}

void Context::limit_transfer(uint64_t bytes) const {
  if (bytes <= launch_options.sampling.largest_transfer) return;
  send_message(problem::Stopped{problem::Stopped::Reason::SampleFailed});
  give_up();
}

void Context::reset() {
  recorder.add({Operation::Kind::Reset});
  flush_printed();
  device.memory.release_all();
  device.textures.clear();
  device.heap_size = Device::kUsualHeapSize;
  device.heap_used = 0;
  device.stack_size = Device::kUsualStackSize;
  limits.clear();
  modules.initialise_variables();
  streams.clear();
  events.clear();
  arrays.clear();
  fault = last_error = cudaSuccess;
  fault_seen = false;
}

cudaError_t call_despite_faults(const char* name, const std::function<void(Context&)>& body) {
  static auto& mutex = *new std::recursive_mutex;
  const std::lock_guard lock(mutex);
  try {
    body(the_context());
    return cudaSuccess;
  } catch (const CallFailure& failure) {
    if (failure.mistake) report_failed_call(name, failure.code, *failure.mistake);
    return last_error = failure.code;
  } catch (const std::bad_alloc&) {
    stop_unsupported(Feature::Kind::TooMuchData);
  } catch (const std::exception& error) {
    stop_unsupported(Feature::Kind::InternalError, error.what());
  }
}

cudaError_t call(const char* name, const std::function<void(Context&)>& body) {
  return call_despite_faults(name, [&](Context& context) {
    if (context.fault_seen) throw CallFailure{context.fault};
    body(context);
  });
}

void stop_unsupported(Feature::Kind kind, const std::string& name) {
  flush_printed();
  send_message(problem::Unsupported{{kind, name}, CallStack::here().line()});
  give_up();
}

}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t error) { return ask_the_toolkit(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return ask_the_toolkit(__func__, error); }

// What the generated stand-ins for all other calls do.
extern "C" void warplab_unsupported_call(const char* name) {
  stop_unsupported(warplab::Feature::Kind::RuntimeCall, name);
}
