#include <algorithm>
#include <chrono>
#include <memory>

#include "runner/stopwatch.hpp"

#include "runner/cuda_status.hpp"

namespace warplab {
namespace {

class Stopwatch {
 public:
  Stopwatch();
  protocol::Timing time(const std::function<void()>& work);

  // Pinned memory through which the host releases the stream.
  struct Gate {
    volatile int open;
    volatile int gave_up;
  };

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  void flush_cache();

  size_t flush_bytes_ = 0;
  DeviceMemory flush_buffer_{nullptr, cudaFree};
  std::unique_ptr<Gate, decltype(&cudaFreeHost)> gate_{nullptr, cudaFreeHost};
  Event start_{nullptr, cudaEventDestroy};
  Event stop_{nullptr, cudaEventDestroy};
  int times_gave_up_ = 0;  // in a row
};

// About 10 ms. Code that waits for the device would otherwise wait for the gate for ever.
constexpr long long kLongestHoldCycles = 20'000'000;
// One miss may be the operating system's doing; this many in a row is the code's.
constexpr int kMissesAllowed = 3;

__global__ void hold_stream(Stopwatch::Gate* gate) {
  const long long start = clock64();
  while (gate->open == 0) {
    if (clock64() - start > kLongestHoldCycles) {
      gate->gave_up = 1;
      return;
    }
  }
}

// Reads, because writing would leave dirty lines for the timed kernel to pay for.
__global__ void read_through_cache(uint4* data, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const uint4 value = data[i];
  if ((value.x | value.y | value.z | value.w) != 0) data[i].x = 0;  // never, but keeps the load
}

constexpr int kChains = 8;           // of multiply-adds that do not wait for one another
constexpr int kMultiplyAdds = 4096;  // per thread

__global__ void multiply_and_add(float factor, float* never_written) {
  float sums[kChains] = {};
  for (int i = 0; i < kChains; ++i) sums[i] = static_cast<float>(threadIdx.x + i);
#pragma unroll 32
  for (int step = 0; step < kMultiplyAdds / kChains; ++step) {
    for (float& sum : sums) sum = sum * factor + 1;
  }
  float total = 0;
  for (const float sum : sums) total += sum;
  if (total < 0) *never_written = total;
}

Stopwatch::Stopwatch() {
  int cache_bytes = 0;
  require(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
  flush_bytes_ = std::max(size_t{3} * cache_bytes, size_t{16} << 20U);
  flush_buffer_ = device_memory(flush_bytes_);
  require(cudaMemset(flush_buffer_.get(), 0, flush_bytes_));
  Gate* gate = nullptr;
  require(cudaHostAlloc(&gate, sizeof(Gate), cudaHostAllocMapped));
  gate_.reset(gate);
  for (Event* owner : {&start_, &stop_}) {
    cudaEvent_t event = nullptr;
    require(cudaEventCreate(&event));
    owner->reset(event);
  }
}

void Stopwatch::flush_cache() {
  // Cards with no persisting cache refuse these, which is as good.
  cudaCtxResetPersistingL2Cache();
  cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0);
  cudaGetLastError();
  constexpr int kThreads = 256;
  const size_t count = flush_bytes_ / sizeof(uint4);
  read_through_cache<<<count / kThreads + 1, kThreads>>>(static_cast<uint4*>(flush_buffer_.get()),
                                                         count);
  require(cudaDeviceSynchronize());
}

protocol::Timing Stopwatch::time(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  flush_cache();
  const bool hold = times_gave_up_ < kMissesAllowed;
  gate_->open = 0;
  gate_->gave_up = 0;
  if (hold) hold_stream<<<1, 1>>>(gate_.get());
  require(cudaEventRecord(start_.get()));
  const Clock::time_point before = Clock::now();
  work();
  const cudaError_t launched = cudaGetLastError();
  const cudaError_t recorded = cudaEventRecord(stop_.get());
  gate_->open = 1;
  require(cudaDeviceSynchronize());
  const Clock::time_point after = Clock::now();
  require(launched);
  require(recorded);

  if (hold) times_gave_up_ = gate_->gave_up != 0 ? times_gave_up_ + 1 : 0;
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
  return {1000.0 * milliseconds, std::chrono::duration<double, std::micro>(after - before).count(),
          hold && gate_->gave_up == 0};
}

}  // namespace
}  // namespace warplab

void warplab_do_arithmetic(uint64_t operations) {
  constexpr int kThreads = 256;
  const auto blocks = static_cast<unsigned>(operations / 2 / warplab::kMultiplyAdds / kThreads + 1);
  warplab::multiply_and_add<<<blocks, kThreads>>>(0.5F, nullptr);
}

void warplab_time_work(const std::function<void()>& work, warplab::protocol::Timing& timing) {
  // It is never destroyed, since the CUDA runtime may have shut down by then.
  static auto& stopwatch = *new warplab::Stopwatch;
  timing = stopwatch.time(work);
}
