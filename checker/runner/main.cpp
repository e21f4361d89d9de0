// The process in which a student's code runs. It serves the requests of runner_protocol.hpp.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <sys/prctl.h>
#include <cstring>
#include "model/protocol/simulator_hooks.hpp"
#include "runner/cuda_status.hpp"
#include "runner/driver.hpp"
#include "runner/floor_work.hpp"
#include "runner/stopwatch.hpp"

namespace warplab {
namespace {

using protocol::Reply;
using protocol::Request;
using protocol::RequestKind;

// The checker has gone if either of these fails, so nobody is left to tell.
void receive(void* data, size_t size) {
  for (auto* next = static_cast<char*>(data); size > 0;) {
    const ssize_t count = read(protocol::kChannel, next, size);
    if (count <= 0) _exit(0);
    next += count;
    size -= count;
  }
}

template <class T>
T receive() {
  T value{};
  receive(&value, sizeof value);
  return value;
}

void send(const void* data, size_t size) {
  for (const auto* next = static_cast<const char*>(data); size > 0;) {
    const ssize_t count = write(protocol::kChannel, next, size);
    if (count <= 0) _exit(0);
    next += count;
    size -= count;
  }
}

void send(const Reply& reply) {
  std::fflush(nullptr);  // so that the student's printing arrives with the case that caused it
  send(&reply, sizeof reply);
}

Reply failure(cudaError_t status, const char* text) {
  Reply reply{status};
  std::snprintf(reply.text, sizeof reply.text, "%s", text);
  return reply;
}

// With no driver at all, too, the runtime says that the driver is too old.
Reply lack_of_driver(cudaError_t status) {
  int version = 0;
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (void* const ask = driver != nullptr ? dlsym(driver, "cuDriverGetVersion") : nullptr)
    reinterpret_cast<int (*)(int*)>(ask)(&version);
  Reply reply = failure(status, "no NVIDIA driver is installed");
  if (version > 0) {
    std::snprintf(reply.text, sizeof reply.text,
                  "the NVIDIA driver supports only CUDA %d.%d, and this toolkit is %d. Update the "
                  "driver, or use an older toolkit",
                  version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
  }
  return reply;
}

// In exclusive-process mode, the last runner's hold on the GPU can outlast it by a moment.
cudaError_t claim_device() {
  constexpr int kTries = 50;
  cudaError_t status = cudaFree(nullptr);
  for (int i = 1; i < kTries && status == cudaErrorDevicesUnavailable; ++i) {
    cudaGetLastError();
    usleep(100'000);
    status = cudaFree(nullptr);
  }
  return status;
}

Reply describe_device() {
  cudaDeviceProp device{};
  const cudaError_t status = cudaGetDeviceProperties(&device, 0);
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
    return lack_of_driver(status);
  require(status);
  const cudaError_t claimed = claim_device();
  if (claimed == cudaErrorDevicesUnavailable)
    return failure(claimed, "the GPU takes only one process at a time, and another one has it");
  require(claimed);
  int mode = 0;
  require(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0));
  Reply reply;
  reply.exclusive = mode == cudaComputeModeExclusiveProcess;
  std::snprintf(reply.text, sizeof reply.text, "%.190s", device.name);
  require(cudaGetDeviceCount(&reply.devices));
  reply.value = 10 * device.major + device.minor;
  return reply;
}

class Server {
 public:
  Reply serve(const Request& request) {
    Reply reply;
    switch (request.kind) {
      case RequestKind::Load:
      case RequestKind::LoadStopwatch:
        return load(request);
      case RequestKind::Prepare:
        prepare();
        break;
      case RequestKind::Launch:
        launch();
        break;
      case RequestKind::Replay:
        reply.transfers = replay(request.size);
        break;
      case RequestKind::Time:
        time_work_(bind(), reply.timing);
        break;
      case RequestKind::TimeArithmetic:
        time_work_([&] { do_arithmetic_(request.size); }, reply.timing);
        break;
      case RequestKind::TimeCopy:
      case RequestKind::TimeMemset:
      case RequestKind::TimeTransfer:
        if (!floor_ || !floor_->serves(request)) floor_ = std::make_unique<FloorWork>(request);
        time_work_([&] { floor_->start(); }, reply.timing);
        break;
      case RequestKind::SetLaunchOptions:
        simulator_->set_launch_options(receive<sim::LaunchOptions>());
        break;
      case RequestKind::TraceStore:
        simulator_->report_last_store(request.address);
        break;
      case RequestKind::Repeat:
        simulator_->repeat(request.address, request.period);
        break;
      default:
        reply.value = serve_memory(request);
    }
    return reply;
  }

  const std::vector<char>& staging() const { return staging_; }

 private:
  // While one exists, the simulator records what happens. Only the student's code needs that.
  class Recording {
   public:
    explicit Recording(const sim::Hooks* simulator) : simulator_(simulator) {
      if (simulator_ != nullptr) simulator_->set_recording(true);
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() {
      if (simulator_ != nullptr) simulator_->set_recording(false);
    }

   private:
    const sim::Hooks* simulator_;
  };

  // Returns the address of a new allocation.
  uint64_t serve_memory(const Request& request) {
    void* const address = reinterpret_cast<void*>(request.address);
    const bool on_host = request.on_host;
    const auto copy = [&](void* to, const void* from) {
      if (on_host) std::memcpy(to, from, request.size);
      if (!on_host) require(cudaMemcpy(to, from, request.size, cudaMemcpyDefault));
    };
    switch (request.kind) {
      case RequestKind::Allocate:
        if (on_host)
          return reinterpret_cast<uint64_t>(host_buffers_.emplace_back(request.size).data());
        return reinterpret_cast<uint64_t>(device_memory(request.size).release());
      case RequestKind::Release:
        // A host buffer is kept, since the student's code may have pinned it.
        if (!on_host) require(cudaFree(address));
        break;
      case RequestKind::Fill:
        if (on_host) std::memset(address, request.value, request.size);
        if (!on_host) require(cudaMemset(address, request.value, request.size));
        break;
      case RequestKind::Write:
        staging_.resize(request.size);
        receive(staging_.data(), request.size);
        copy(address, staging_.data());
        break;
      default:
        staging_.resize(request.size);
        copy(staging_.data(), address);
    }
    require(cudaDeviceSynchronize());
    return 0;
  }

  Arguments receive_arguments() const {
    const auto call = receive<protocol::Call>();
    for (int i = 0; i < call.count && simulator_ != nullptr; ++i) {
      const protocol::View& view = call.buffers[i];
      if (view.on_host) continue;
      sim::AllocationRules rules{view.name, view.pitch, view.read_only ? 0 : view.row_bytes};
      rules.stored_garbage =
          view.is_scratch ? sim::StoredGarbage::IsHarmless : sim::StoredGarbage::IsAMistake;
      rules.remember_stores = true;
      simulator_->set_allocation_rules(view.address, rules);
    }
    return Arguments(call);
  }

  static void finish(cudaError_t launched) {
    require(cudaDeviceSynchronize());
    require(launched);
  }

  Reply load(const Request& request) {
    std::string path(request.size, '\0');
    receive(path.data(), path.size());
    const Recording recording(simulator_);
    void* module = dlopen(path.c_str(), RTLD_NOW);
    const auto find = [&](auto*& symbol, const char* name) {
      symbol = reinterpret_cast<std::decay_t<decltype(symbol)>>(dlsym(module, name));
      return symbol != nullptr;
    };
    const bool found =
        module != nullptr &&
        (request.kind == RequestKind::Load ? find(driver_, "warplab_driver")
                                           : find(time_work_, "warplab_time_work") &&
                                                 find(do_arithmetic_, "warplab_do_arithmetic"));
    return found ? Reply{} : failure(cudaErrorSharedObjectInitFailed, dlerror());
  }

  std::function<void()> bind() {
    std::function<void()> call = driver_->bind(receive_arguments());
    require(cudaGetLastError());
    return call;
  }

  sim::Transfers transfers() const {
    return simulator_ != nullptr ? simulator_->transfers() : sim::Transfers();
  }

  void prepare() {
    const Recording recording(simulator_);
    driver_->prepare(receive_arguments());
    // What `prepare` added to the timeline must not count for a launch.
    if (simulator_ != nullptr) simulator_->flush_timeline();
    finish(cudaGetLastError());
  }

  void launch() {
    const Recording recording(simulator_);
    const std::function<void()> call = bind();
    const sim::Transfers before = transfers();
    if (simulator_ != nullptr) simulator_->set_repeated_code(true);
    call();
    if (simulator_ != nullptr) {
      simulator_->set_repeated_code(false);
      simulator_->flush_timeline();
    }
    const cudaError_t launched = cudaGetLastError();
    Reply reply;
    reply.transfers = transfers().since(before);
    send(reply);
    finish(launched);
  }

  sim::Transfers replay(size_t size) {
    prctl(PR_SET_DUMPABLE, 0);  // keeps other processes of this user out of our memory and files
    receive_arguments();
    staging_.resize(size);
    receive(staging_.data(), size);
    const sim::Transfers before = transfers();
    simulator_->replay(staging_.data(), size);
    finish(cudaGetLastError());
    return transfers().since(before);
  }

  const sim::Hooks* simulator_ =
      static_cast<const sim::Hooks*>(dlsym(RTLD_DEFAULT, sim::kHooksSymbol));
  const Driver* driver_ = nullptr;
  std::vector<char> staging_;
  std::vector<std::vector<char>> host_buffers_;
  decltype(&warplab_time_work) time_work_ = nullptr;
  decltype(&warplab_do_arithmetic) do_arithmetic_ = nullptr;
  std::unique_ptr<FloorWork> floor_;
};

template <class Work>
bool answer(Work work) {
  Reply reply;
  try {
    reply = work();
  } catch (const CudaFailure& failed) {
    reply = failure(failed.status, cudaGetErrorString(failed.status));
  }
  send(reply);
  return reply.error == cudaSuccess;
}

}  // namespace
}  // namespace warplab

int main() {
  using namespace warplab;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // or a crash would swallow what was printed before it
  if (!answer(describe_device)) return EXIT_FAILURE;
  Server server;
  for (;;) {
    const auto request = receive<Request>();
    if (answer([&] { return server.serve(request); }) && request.kind == RequestKind::Read) {
      send(server.staging().data(), request.size);
    }
  }
}
