#include "simulator/runtime/context.hpp"

#include <dlfcn.h>
#include <atomic>
#include <csignal>

#include "model/protocol/simulator_environment.hpp"
#include "simulator/host/host_lines.hpp"
#include "simulator/host/messages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab::sim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

thread_local int calls_in_progress = 0;
std::atomic<bool> g_has_context{false};

std::recursive_mutex& the_lock() {
  static auto& mutex = *new std::recursive_mutex;
  return mutex;
}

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

// The signal comes from a load or store of the program's own, and not from inside malloc or the
// like, whenever the address is one of ours. So it is safe to do this much here.
void on_memory_signal(int signal, siginfo_t* info, void* registers) {
  const std::lock_guard lock(the_lock());
  HostGuard& guard = the_context().queues.guard();
  const int saved_errno = errno;
  ++calls_in_progress;
  const bool handled = signal == SIGTRAP
                           ? guard.on_step(registers)
                           : guard.on_fault(reinterpret_cast<uint64_t>(info->si_addr), registers);
  --calls_in_progress;
  errno = saved_errno;
  if (handled) return;
  // Another thread may have taken the protection off, while this one waited for the lock.
  thread_local void* retried = nullptr;
  if (signal == SIGSEGV && std::exchange(retried, info->si_addr) != info->si_addr) return;

  std::signal(signal, SIG_DFL);
  if (signal == SIGTRAP) std::raise(signal);
  const Region* region =
      the_context().device.memory.nearest(reinterpret_cast<uint64_t>(info->si_addr));
  if (region == nullptr || region->host_can_reach()) return;
  std::fflush(nullptr);
  send_message(problem::Stopped{problem::Stopped::Reason::DevicePointerOnHost, "",
                                CallStack::here().line()});
}

// The simulator opens protected pages as it needs them. They are closed when the program goes on.
class CallInProgress {
 public:
  CallInProgress() { ++calls_in_progress; }
  CallInProgress(const CallInProgress&) = delete;
  CallInProgress& operator=(const CallInProgress&) = delete;
  ~CallInProgress() {
    if (calls_in_progress == 1) the_context().queues.guard().update();
    --calls_in_progress;
  }
};

// It runs after the program's own destructors, which may free memory.
[[gnu::destructor]] void end_program() {
  if (!g_has_context || !the_context().is_whole_program) return;
  call_despite_faults("", [](Context& context) {
    context.queues.timeline.flush();
    if (context.fault == cudaSuccess) context.leaks.report(1);
  });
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
  is_whole_program = launch_options.count = launch_options.timeline =
      !environment(kCountVariable).empty();
  if (is_whole_program)
    device.on_progress = [this](const Launch& launch, uint64_t blocks) {
      progress.update(launch, blocks);
    };
  device.memory.uses_large_pages = is_whole_program;
  device.memory.before_use = [this](Region& region) { queues.guard().open(region); };
  std::atexit(flush_printed);
  struct sigaction action{};
  action.sa_sigaction = on_memory_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGTRAP}) sigaction(signal, &action, nullptr);
  g_has_context = true;
}

void Context::synchronise() {
  queues.host_waits_for_all();
  after_wait();
}

void Context::after_wait() {
  flush_printed();
  fault_seen = fault != cudaSuccess;
  if (fault_seen) throw CallFailure{fault};
}

void Context::limit_transfer(uint64_t bytes) const {
  if (bytes <= launch_options.sampling.largest_transfer) return;
  send_message(problem::Stopped{problem::Stopped::Reason::SampleFailed});
  give_up();
}

void Context::reset() {
  // The reset frees everything, so only a line that has allocated again and again is suspect.
  constexpr size_t kManyAllocations = 16;
  if (is_whole_program) leaks.report(kManyAllocations);
  queues.host_waits_for_all();
  flush_printed();
  for (Region* region : device.memory.allocations()) release(*region);
  recorder.add({Operation::Kind::Reset});
  device.textures.clear();
  device.heap_size = Device::kUsualHeapSize;
  device.heap_used = 0;
  device.stack_size = Device::kUsualStackSize;
  limits.clear();
  modules.initialise_variables();
  streams.clear();
  events.clear();
  arrays.clear();
  graphs.clear();
  runnable_graphs.clear();
  fault = last_error = cudaSuccess;
  fault_seen = false;
}

cudaError_t call_despite_faults(const char* name, const std::function<void(Context&)>& body) {
  const std::lock_guard lock(the_lock());
  const CallInProgress in_progress;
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

bool is_outside_host_code() { return !g_has_context || calls_in_progress > 0 || Busy::is_on(); }

void before_system_call(uint64_t address, uint64_t size, AccessType type) {
  // The threads that run a launch must not wait for the lock, which the launch holds.
  if (Busy::is_on()) return;
  const std::lock_guard lock(the_lock());
  ++calls_in_progress;
  the_context().queues.guard().before_system_call(address, size, type);
  --calls_in_progress;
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
