// Measures the rates and latencies of a device profile, and prints "NAME<tab>VALUE" for each.
// model/gpu/device_profile.hpp says what they mean.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "runner/cuda_status.hpp"
#include "runner/stopwatch.hpp"

namespace warplab {
namespace {

constexpr int kThreads = 256;
constexpr int kTurns = 256;
constexpr int kChains = 8;  // independent, so that latency does not show
constexpr size_t kLarge = size_t{512} << 20U;

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__constant__ unsigned c_zeros[32];

__global__ void do_nothing() {}

__global__ void wait_cycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

enum class Pipe : uint8_t { Logic, Multiply, Float, Double, Special, Widen, Texture, Constant };

template <Pipe Which>
__global__ void keep_busy(float* out, unsigned operand, cudaTextureObject_t texture) {
  unsigned word[kChains];
  float single[kChains];
  double wide[kChains];
  for (int i = 0; i < kChains; ++i) wide[i] = single[i] = word[i] = threadIdx.x % 4 + i;
#pragma unroll 8
  for (int turn = 0; turn < kTurns; ++turn) {
#pragma unroll
    for (int i = 0; i < kChains; ++i) {
      if (Which == Pipe::Logic) word[i] = __funnelshift_l(word[i], word[i], operand + turn);
      if (Which == Pipe::Multiply) word[i] = word[i] * word[i] + operand;
      if (Which == Pipe::Float) single[i] = single[i] * single[i] + 0.5F;
      if (Which == Pipe::Double) wide[i] = wide[i] * wide[i] + 0.5;
      if (Which == Pipe::Special) single[i] = __sinf(single[i]);
      if (Which == Pipe::Widen) single[i] = __int_as_float(__double2hiint(single[i]));
      if (Which == Pipe::Constant) word[i] = c_zeros[word[i] + threadIdx.x % 4];
      if (Which == Pipe::Texture) single[i] = tex2D<float>(texture, single[i], i);
    }
  }
  float sum = 0;
  for (int i = 0; i < kChains; ++i) sum += word[i] + single[i] + wide[i];
  if (sum == -1) *out = sum;
}

__global__ void copy(const uint4* in, uint4* out) { out[thread_index()] = in[thread_index()]; }

// Each lane touches a float of `data`, `stride` apart, over and over within `mask` + 1 of them.
template <bool Stores>
__global__ void sweep(float* data, unsigned stride, unsigned mask) {
  float sum = 0;
#pragma unroll 8
  for (unsigned turn = 0; turn < kTurns; ++turn) {
    const unsigned place =
        (thread_index() + turn * 40960) * stride + (stride > 1 ? turn * 8 % stride : 0);
    if (Stores) data[place & mask] = 0;
    if (!Stores) sum += __ldcg(&data[place & mask]);
  }
  if (sum == -1) *data = sum;
}

__global__ void chase(const unsigned* zeros, unsigned* out, unsigned stride, unsigned mask) {
  unsigned place = 0;
  for (int turn = 0; turn < 8 * kTurns; ++turn) place += __ldcg(&zeros[place & mask]) + stride;
  *out = place;
}

__global__ void add_to_one_place(float* total) { atomicAdd(total, 0.0F); }

// Each step is one mma of 16×8×16 halves, or two of half that depth on the oldest cards.
__global__ void multiply_on_tensor_cores(float* out, unsigned operand) {
  float4 sums[kChains]{};
  for (int turn = 0; turn < kTurns; ++turn) {
#pragma unroll
    for (float4& sum : sums) {
#if __CUDA_ARCH__ >= 800
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, "
          "{%4, %4}, {%0, %1, %2, %3};"
          : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
          : "r"(operand));
#else
      for (int part = 0; part < 2; ++part) {
        asm volatile(
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, "
            "{%0, %1, %2, %3};"
            : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
            : "r"(operand));
      }
#endif
    }
  }
  for (const float4& sum : sums) {
    if (sum.x == -1) *out = sum.y + sum.z + sum.w;
  }
}

// The median of the host's own clock, until `work` returns. The GPU is idle at each start.
double host_time_us(const std::function<void()>& work) {
  std::array<double, 11> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    require(cudaDeviceSynchronize());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

class Probe {
 public:
  Probe() {
    require(cudaGetDeviceProperties(&device_, 0));
    require(cudaMemset(memory_.get(), 0, kLarge));
    launch_us_ = time([] { do_nothing<<<1, 1>>>(); });
    constexpr long long kCycles = 2'000'000;
    clock_mhz_ = kCycles / net_time([] { wait_cycles<<<1, 1>>>(kCycles); });
  }

  void print_shape() const {
    std::printf("name\t%s\n", device_.name);
    print("multiprocessors", device_.multiProcessorCount);
    print("threads_per_multiprocessor", device_.maxThreadsPerMultiProcessor);
    print("blocks_per_multiprocessor", device_.maxBlocksPerMultiProcessor);
    print("registers_per_multiprocessor", device_.regsPerMultiprocessor);
    print("shared_bytes_per_multiprocessor",
          static_cast<double>(device_.sharedMemPerMultiprocessor));
    print("reserved_shared_bytes", static_cast<double>(device_.reservedSharedMemPerBlock));
    print("l2_bytes", device_.l2CacheSize);
    print("clock_mhz", clock_mhz_);
  }

  void print_launches() {
    constexpr int kBlocks = 1 << 18;
    print("launch_us", launch_us_);
    print("next_launch_us", net_time([] {
                              for (int i = 0; i <= 8; ++i) do_nothing<<<1, 1>>>();
                            }) / 8);
    print("blocks_per_us", kBlocks / net_time([] { do_nothing<<<kBlocks, 32>>>(); }));
  }

  void print_pipes() {
    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {data(), cudaCreateChannelDesc<float>(), 64, 64, 256};
    const cudaTextureDesc how{};
    require(cudaCreateTextureObject(&texture_, &resource, &how, nullptr));
    print("logic_cycles", cycles_of<Pipe::Logic>());
    print("multiply_cycles", cycles_of<Pipe::Multiply>());
    print("float_cycles", cycles_of<Pipe::Float>());
    print("double_cycles", cycles_of<Pipe::Double>());
    print("special_cycles", cycles_of<Pipe::Special>());
    print("double_conversion_cycles", cycles_of<Pipe::Widen>());
    print("texture_cycles", cycles_of<Pipe::Texture>());
    print("constant_cycles", cycles_of<Pipe::Constant>() / 4);
    print("tensor_cycles", cycles_per_step([&](int blocks) {
            multiply_on_tensor_cores<<<blocks, kThreads>>>(data(), 3);
          }));
  }

  void print_host_costs() {
    constexpr int kCalls = 64;
    constexpr size_t kBytes = size_t{16} << 20U;
    print("call_us", host_time_us([] {
                       for (int i = 0; i < kCalls; ++i) do_nothing<<<1, 1>>>();
                     }) / kCalls);
    print("wait_us", host_time_us([] {
                       do_nothing<<<1, 1>>>();
                       cudaDeviceSynchronize();
                     }) - host_time_us([] { do_nothing<<<1, 1>>>(); }));

    std::vector<char> pageable(kBytes, 1);
    void* pinned = nullptr;
    require(cudaMallocHost(&pinned, kBytes));
    const auto copy_us = [](void* to, const void* from, size_t bytes, int copies) {
      return host_time_us([&] {
               for (int i = 0; i < copies; ++i) cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault);
               cudaDeviceSynchronize();
             }) /
             copies;
    };
    print("copy_us", copy_us(data(), pinned, 4, kCalls));
    print("upload_bytes_per_us", kBytes / copy_us(data(), pinned, kBytes, 4));
    print("download_bytes_per_us", kBytes / copy_us(pinned, data(), kBytes, 4));
    print("pageable_upload_bytes_per_us", kBytes / copy_us(data(), pageable.data(), kBytes, 4));
    print("pageable_download_bytes_per_us", kBytes / copy_us(pageable.data(), data(), kBytes, 4));
    require(cudaFreeHost(pinned));
  }

  void print_memory() {
    constexpr size_t kCopied = kLarge / 2 / sizeof(uint4);
    auto* words = static_cast<uint4*>(memory_.get());
    print("dram_bytes_per_us", kLarge / net_time([&] {
                                 copy<<<kCopied / kThreads, kThreads>>>(words, words + kCopied);
                               }));
    print("l2_load_sectors_per_us", lanes_per_us<false>(1) / 8);
    print("l2_load_requests_per_us", lanes_per_us<false>(32));
    print("l2_store_sectors_per_us", lanes_per_us<true>(1) / 8);
    print("l2_store_requests_per_us", lanes_per_us<true>(32));
    print("dram_latency_cycles", latency(8192 + 32, ~0U));
    print("l2_latency_cycles", latency(32, 1023));
    print("atomics_per_us",
          256 * kThreads / net_time([&] { add_to_one_place<<<256, kThreads>>>(data()); }));
  }

 private:
  static void print(const char* name, double value) { std::printf("%s\t%.9g\n", name, value); }
  float* data() const { return static_cast<float*>(memory_.get()); }

  double time(const std::function<void()>& work) {
    std::array<double, 11> times{};
    for (double& one : times) {
      protocol::Timing timing;
      warplab_time_work(work, timing);
      one = timing.event_us;
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  }
  double net_time(const std::function<void()>& work) { return time(work) - launch_us_; }

  double cycles_per_step(const std::function<void(int blocks)>& launch) {
    constexpr int kBlocksEach = 64;
    const double us = net_time([&] { launch(kBlocksEach * device_.multiProcessorCount); });
    return us * clock_mhz_ / (kBlocksEach * kTurns * kChains) / kThreads * 32;
  }

  template <Pipe Which>
  double cycles_of() {
    return cycles_per_step(
        [&](int blocks) { keep_busy<Which><<<blocks, kThreads>>>(data(), 3, texture_); });
  }

  template <bool Stores>
  double lanes_per_us(unsigned stride) {
    unsigned floats = 1;
    while (floats * 32 < static_cast<unsigned>(device_.l2CacheSize)) floats *= 2;
    const int blocks = 8 * device_.multiProcessorCount;
    return blocks * kThreads * kTurns /
           net_time([&] { sweep<Stores><<<blocks, kThreads>>>(data(), stride, floats - 1); });
  }

  double latency(unsigned stride, unsigned mask) {
    auto* zeros = static_cast<unsigned*>(memory_.get());
    return net_time([&] { chase<<<1, 1>>>(zeros, zeros + 1, stride, mask); }) * clock_mhz_ /
           (8 * kTurns);
  }

  cudaDeviceProp device_{};
  DeviceMemory memory_ = device_memory(kLarge);
  cudaTextureObject_t texture_ = 0;
  double launch_us_ = 0;
  double clock_mhz_ = 0;
};

}  // namespace
}  // namespace warplab

int main() {
  try {
    warplab::Probe probe;
    probe.print_shape();
    probe.print_launches();
    probe.print_pipes();
    probe.print_memory();
    probe.print_host_costs();
  } catch (const warplab::CudaFailure& failure) {
    std::puts(cudaGetErrorString(failure.status));
    return 1;
  }
}
