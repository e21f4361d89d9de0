// The process in which a student's code runs. It serves the requests of runner_protocol.hpp.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "model/protocol/simulator_hooks.hpp"
#include "runner/cuda_status.hpp"
#include "runner/driver.hpp"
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
    void* const address = reinterpret_cast<void*>(request.address);
    Reply reply;
    switch (request.kind) {
      case RequestKind::Load:
        return load(request.size, "warplab_driver", driver_);
      case RequestKind::LoadStopwatch:
        return load(request.size, "warplab_time_work", time_work_);
      case RequestKind::Allocate:
        reply.value = reinterpret_cast<uint64_t>(device_memory(request.size).release());
        break;
      case RequestKind::Release:
        require(cudaFree(address));
        break;
      case RequestKind::Fill:
        require(cudaMemset(address, request.value, request.size));
        require(cudaDeviceSynchronize());
        break;
      case RequestKind::Write:
        staging_.resize(request.size);
        receive(staging_.data(), request.size);
        require(cudaMemcpy(address, staging_.data(), request.size, cudaMemcpyHostToDevice));
        require(cudaDeviceSynchronize());
        break;
      case RequestKind::Repeat:
        for (size_t at = request.period; at < request.size; at += request.period) {
          require(cudaMemcpy(static_cast<char*>(address) + at, address,
                             std::min(request.period, request.size - at),
                             cudaMemcpyDeviceToDevice));
        }
        break;
      case RequestKind::Read:
        staging_.resize(request.size);
        require(cudaMemcpy(staging_.data(), address, request.size, cudaMemcpyDeviceToHost));
        break;
      case RequestKind::Prepare:
        driver_->prepare(receive_arguments());
        finish(cudaGetLastError());
        break;
      case RequestKind::Launch:
        launch();
        break;
      case RequestKind::Time:
        time_work_(bind(), reply.timing);
        break;
      case RequestKind::TimeCopy:
      case RequestKind::TimeMemset:
        reply.timing = time_floor(request);
        break;
      case RequestKind::SetLaunchOptions:
        simulator_->set_launch_options(receive<sim::LaunchOptions>());
        break;
      case RequestKind::TraceStore:
        simulator_->report_last_store(request.address);
        break;
    }
    return reply;
  }

  const std::vector<char>& staging() const { return staging_; }

 private:
  Arguments receive_arguments() const {
    const auto call = receive<protocol::Call>();
    for (int i = 0; i < call.count && simulator_ != nullptr; ++i) {
      const protocol::View& view = call.buffers[i];
      sim::AllocationRules rules{view.name, view.pitch, view.read_only ? 0 : view.row_bytes};
      rules.holds_only_numbers = true;
      rules.remember_stores = true;
      simulator_->set_allocation_rules(view.address, rules);
    }
    return Arguments(call);
  }

  static void finish(cudaError_t launched) {
    require(cudaDeviceSynchronize());
    require(launched);
  }

  // Receives a module's path, and finds a symbol in that module.
  template <class Symbol>
  static Reply load(size_t length, const char* name, Symbol*& symbol) {
    std::string path(length, '\0');
    receive(path.data(), length);
    void* module = dlopen(path.c_str(), RTLD_NOW);
    symbol = module != nullptr ? reinterpret_cast<Symbol*>(dlsym(module, name)) : nullptr;
    return symbol != nullptr ? Reply{} : failure(cudaErrorSharedObjectInitFailed, dlerror());
  }

  std::function<void()> bind() {
    std::function<void()> call = driver_->bind(receive_arguments());
    require(cudaGetLastError());
    return call;
  }

  void launch() {
    const std::function<void()> call = bind();
    const auto downloaded = [&] { return simulator_ != nullptr ? simulator_->downloaded() : 0; };
    const uint64_t before = downloaded();
    call();
    const cudaError_t launched = cudaGetLastError();
    send(Reply{cudaSuccess, {}, downloaded() - before});
    finish(launched);
  }

  protocol::Timing time_floor(const Request& request) {
    const size_t bytes = request.size;
    if (floor_bytes_ != bytes) {
      floor_source_ = device_memory(bytes);
      floor_target_ = device_memory(bytes);
      floor_bytes_ = bytes;
    }
    const auto move_bytes = [&] {
      void* target = floor_target_.get();
      require(request.kind == RequestKind::TimeMemset
                  ? cudaMemsetAsync(target, 1, bytes)
                  : cudaMemcpyAsync(target, floor_source_.get(), bytes, cudaMemcpyDeviceToDevice));
    };
    protocol::Timing timing;
    time_work_(move_bytes, timing);
    return timing;
  }

  const sim::Hooks* simulator_ =
      static_cast<const sim::Hooks*>(dlsym(RTLD_DEFAULT, sim::kHooksSymbol));
  const Driver* driver_ = nullptr;
  std::vector<char> staging_;
  decltype(&warplab_time_work) time_work_ = nullptr;
  size_t floor_bytes_ = 0;
  DeviceMemory floor_source_{nullptr, cudaFree};
  DeviceMemory floor_target_{nullptr, cudaFree};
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
