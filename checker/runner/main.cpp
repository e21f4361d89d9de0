// The process in which a student's code runs. It serves the requests of protocol.hpp.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "runner/driver.hpp"
#include "runner/stopwatch.hpp"
#include "simulator/hooks.hpp"

namespace warplab {
namespace {

using protocol::Reply;
using protocol::Request;
using protocol::Verb;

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

Reply describe_device() {
  cudaDeviceProp device{};
  const cudaError_t status = cudaGetDeviceProperties(&device, 0);
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
    return lack_of_driver(status);
  require(status);
  require(cudaFree(nullptr));
  Reply reply;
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
    switch (request.verb) {
      case Verb::Load:
        return load(request.size);
      case Verb::Allocate:
        reply.value = reinterpret_cast<uint64_t>(device_memory(request.size).release());
        break;
      case Verb::Release:
        require(cudaFree(address));
        break;
      case Verb::Fill:
        require(cudaMemset(address, request.value, request.size));
        require(cudaDeviceSynchronize());
        break;
      case Verb::Write:
        staging_.resize(request.size);
        receive(staging_.data(), request.size);
        require(cudaMemcpy(address, staging_.data(), request.size, cudaMemcpyHostToDevice));
        require(cudaDeviceSynchronize());
        break;
      case Verb::Repeat:
        for (size_t at = request.period; at < request.size; at += request.period) {
          require(cudaMemcpy(static_cast<char*>(address) + at, address,
                             std::min(request.period, request.size - at),
                             cudaMemcpyDeviceToDevice));
        }
        break;
      case Verb::Read:
        staging_.resize(request.size);
        require(cudaMemcpy(staging_.data(), address, request.size, cudaMemcpyDeviceToHost));
        break;
      case Verb::Prepare:
        driver_->prepare(receive_arguments());
        finish(cudaGetLastError());
        break;
      case Verb::Launch:
        launch();
        break;
      case Verb::Time:
        reply.timing = stopwatch().time(bind());
        break;
      case Verb::TimeCopy:
      case Verb::TimeMemset:
        reply.timing = time_floor(request);
        break;
      case Verb::SetEffort:
        simulator_->set_effort(receive<sim::Effort>());
        break;
      case Verb::TraceStore:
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
      simulator_->describe(view.address, view.name, view.pitch,
                           view.read_only ? 0 : view.row_bytes);
    }
    return Arguments(call);
  }

  static void finish(cudaError_t launched) {
    require(cudaDeviceSynchronize());
    require(launched);
  }

  Reply load(size_t length) {
    std::string path(length, '\0');
    receive(path.data(), length);
    void* module = dlopen(path.c_str(), RTLD_NOW);
    if (module != nullptr) driver_ = static_cast<const Driver*>(dlsym(module, "warplab_driver"));
    return driver_ != nullptr ? Reply{} : failure(cudaErrorSharedObjectInitFailed, dlerror());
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
    return stopwatch().time([&] {
      void* target = floor_target_.get();
      require(request.verb == Verb::TimeMemset
                  ? cudaMemsetAsync(target, 1, bytes)
                  : cudaMemcpyAsync(target, floor_source_.get(), bytes, cudaMemcpyDeviceToDevice));
    });
  }

  Stopwatch& stopwatch() { return stopwatch_ ? *stopwatch_ : stopwatch_.emplace(); }

  const sim::Hooks* simulator_ =
      static_cast<const sim::Hooks*>(dlsym(RTLD_DEFAULT, sim::kHooksSymbol));
  const Driver* driver_ = nullptr;
  std::vector<char> staging_;
  std::optional<Stopwatch> stopwatch_;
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
    if (answer([&] { return server.serve(request); }) && request.verb == Verb::Read) {
      send(server.staging().data(), request.size);
    }
  }
}
