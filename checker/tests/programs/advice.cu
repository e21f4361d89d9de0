// Slow kernels, each with a way to follow its advice. The arguments are a case's name and an
// amount, which is 0 for the slow form. Where the advice gives a figure, the amount is that figure.
// Otherwise any other amount runs the kernel as rewritten by the advice. The program fails if the
// output is wrong.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

constexpr int kSide = 512;
constexpr int kSize = kSide * kSide;
constexpr int kThreads = 256;
constexpr int kBlocks = kSize / kThreads;
constexpr int kBins = 128;

extern __shared__ __align__(16) char memory[];
__constant__ int c_table[32];

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Transposes each square of Side×Side values, through a tile whose rows are `row_bytes` apart.
template <class T, int Side>
__global__ void flip_squares(const int* in, int* out, int row_bytes) {
  const int index = (blockIdx.x * Side + threadIdx.y) * Side + threadIdx.x;
  reinterpret_cast<T*>(memory + threadIdx.y * row_bytes)[threadIdx.x] =
      T{static_cast<uint8_t>(in[index])};
  __syncthreads();
  const T value = reinterpret_cast<T*>(memory + threadIdx.x * row_bytes)[threadIdx.y];
  if constexpr (std::is_same_v<T, int4>) {
    out[index] = value.x + value.y + value.z + value.w;
  } else {
    out[index] = static_cast<int>(value);
  }
}

__global__ void sum_tree(const int* in, int* out, bool side_by_side) {
  __shared__ int sums[kThreads];
  const unsigned t = threadIdx.x;
  sums[t] = in[id()];
  for (unsigned d = 1; d < kThreads; d *= 2) {
    __syncthreads();
    const unsigned half = kThreads / 2 / d;
    const unsigned left = side_by_side ? t : 2 * d * t;
    if (t < half) sums[left] += sums[left + (side_by_side ? half : d)];
  }
  if (t == 0) atomicAdd(out, sums[0]);
}

__global__ void copy(const int* in, int* out, bool by_columns) {
  const int i = by_columns ? id() % kSide * kSide + id() / kSide : id();
  if (id() < kSize) out[i] = in[i];
}

__global__ void transpose(const int* in, int* out) {
  out[id() % kSide * kSide + id() / kSide] = in[id()];
}

__global__ void transpose_in_tiles(const int* in, int* out) {
  __shared__ int tile[32][33];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 32 + y) * kSide + blockIdx.x * 32 + x];
  __syncthreads();
  out[(blockIdx.x * 32 + y) * kSide + blockIdx.y * 32 + x] = tile[x][y];
}

__global__ void copy_eight(const int* in, int* out, bool step_by_threads) {
  const auto index = [&](int k) { return step_by_threads ? k * kSize / 8 + id() : 8 * id() + k; };
  int values[8];
  for (int k = 0; k < 8; ++k) values[k] = in[index(k)];
  for (int k = 0; k < 8; ++k) out[index(k)] = values[k];
}

template <class T>
__global__ void copy_as(const int* in, int* out) {
  reinterpret_cast<T*>(out)[id()] = reinterpret_cast<const T*>(in)[id()];
}

__global__ void copy_in_loop(const int* in, int* out) {
  for (int i = id(); i < kSize; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void add_up(const int* in, int* out) {
  atomicAdd(reinterpret_cast<float*>(out), static_cast<float>(in[id()] & 1));
}

__global__ void add_up_by_block(const int* in, int* out) {
  const int count = __syncthreads_count(in[id()] & 1);
  if (threadIdx.x == 0) atomicAdd(reinterpret_cast<float*>(out), static_cast<float>(count));
}

__global__ void count(const int* in, int* out) { atomicAdd(&out[in[id()]], 1); }

__global__ void count_by_block(const int* in, int* out) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = id(); i < kSize; i += gridDim.x * blockDim.x) atomicAdd(&bins[in[i]], 1);
  __syncthreads();
  if (threadIdx.x < kBins) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

template <bool FromConstant>
__global__ void look_up(const int* in, int* out) {
  out[id()] = in[id()] + (FromConstant ? c_table : in)[threadIdx.x % 32];
}

template <bool WithMask>
__global__ void wrap(const int* in, int* out, int n) {
  int value = in[id()];
  for (int k = 0; k < 8; ++k) value = WithMask ? (value + n) & (n - 1) : (value + n) % n;
  out[id()] = value;
}

using Values = std::vector<int>;

Values input() {
  Values values(kSize);
  for (int i = 0; i < kSize; ++i) values[i] = (i * 7 + i / 61) % kBins;
  return values;
}

// What the output should be, from a rule for where each input goes and what it adds there.
Values scattered(
    const std::function<int(int)>& place,
    const std::function<int(int, int)>& added = [](int, int value) { return value; }) {
  const Values in = input();
  Values out(kSize);
  for (int i = 0; i < kSize; ++i) out[place(i)] += added(i, in[i]);
  return out;
}

int same_place(int i) { return i; }
int first_place(int /*i*/) { return 0; }

template <class T, int Side>
Values run_flip(const int* in, int* out, int row_bytes) {
  flip_squares<T, Side>
      <<<kSize / Side / Side, dim3(Side, Side), Side * row_bytes>>>(in, out, row_bytes);
  constexpr int kSquare = Side * Side;
  return scattered(
      [](int i) { return i / kSquare * kSquare + i % Side * Side + i % kSquare / Side; });
}

// Each case launches its kernel, and returns the right output.
using Cases = std::map<std::string, std::function<Values()>>;

Cases memory_cases(const int* in, int* out, int amount) {
  const bool fixed = amount != 0;
  return {{"ints", [=] { return run_flip<int, 32>(in, out, 128 + amount); }},
          {"bytes", [=] { return run_flip<uint8_t, 32>(in, out, 128 + amount); }},
          {"sixteen-wide", [=] { return run_flip<int, 16>(in, out, 64 + amount); }},
          {"longs", [=] { return run_flip<int64_t, 32>(in, out, 256 + amount); }},
          {"vectors", [=] { return run_flip<int4, 32>(in, out, 512 + amount); }},
          {"tree",
           [=] {
             sum_tree<<<kBlocks, kThreads>>>(in, out, fixed);
             return scattered(first_place);
           }},
          {"columns",
           [=] {
             copy<<<kBlocks, kThreads>>>(in, out, !fixed);
             return input();
           }},
          {"transpose",
           [=] {
             if (fixed) transpose_in_tiles<<<dim3(kSide / 32, kSide / 32), dim3(32, 32)>>>(in, out);
             if (!fixed) transpose<<<kBlocks, kThreads>>>(in, out);
             return scattered([](int i) { return i % kSide * kSide + i / kSide; });
           }},
          {"runs",
           [=] {
             copy_eight<<<kBlocks / 8, kThreads>>>(in, out, fixed);
             return input();
           }},
          {"narrow",
           [=] {
             if (fixed) copy_as<uchar4><<<kBlocks, kThreads>>>(in, out);
             if (!fixed) copy_as<uint8_t><<<4 * kBlocks, kThreads>>>(in, out);
             return input();
           }},
          {"total",
           [=] {
             (fixed ? add_up_by_block : add_up)<<<kBlocks, kThreads>>>(in, out);
             Values sums = scattered(first_place, [](int, int value) { return value & 1; });
             const auto total = static_cast<float>(sums[0]);
             std::memcpy(sums.data(), &total, sizeof total);
             return sums;
           }},
          {"histogram",
           [=] {
             if (fixed) count_by_block<<<16, 1024>>>(in, out);
             if (!fixed) count<<<kBlocks, kThreads>>>(in, out);
             return scattered([values = input()](int i) { return values[i]; },
                              [](int, int) { return 1; });
           }},
          {"table", [=] {
             const Values values = input();
             cudaMemcpyToSymbol(c_table, values.data(), sizeof c_table);
             (fixed ? look_up<false> : look_up<true>)<<<kBlocks, kThreads>>>(in, out);
             return scattered(same_place, [&](int i, int value) { return value + values[i % 32]; });
           }}};
}

Cases execution_cases(const int* in, int* out, int amount) {
  const bool fixed = amount != 0;
  const auto copy_with = [=](int blocks, int threads, int shared_bytes) {
    return [=] {
      copy<<<blocks, threads, shared_bytes>>>(in, out, false);
      return input();
    };
  };
  const int threads = fixed ? amount : 8;
  return {{"modulo",
           [=] {
             (fixed ? wrap<true> : wrap<false>)<<<kBlocks, kThreads>>>(in, out, kBins);
             return input();
           }},
          {"eight-threads", copy_with(kSize / threads, threads, 0)},
          {"spare-blocks", copy_with(fixed ? kBlocks : 8 * kBlocks, kThreads, 0)},
          {"large-tile", copy_with(kSize / 128, 128, fixed ? amount : 48000)},
          {"one-block", [=] {
             copy_in_loop<<<fixed ? kBlocks : 1, kThreads>>>(in, out);
             return input();
           }}};
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  constexpr size_t kBytes = kSize * sizeof(int);
  Values values = input();
  int* in = nullptr;
  int* out = nullptr;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemcpy(in, values.data(), kBytes, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, kBytes);
  const auto amount = static_cast<int>(std::strtol(argv[2], nullptr, 10));
  Cases cases = memory_cases(in, out, amount);
  cases.merge(execution_cases(in, out, amount));
  const Values expected = cases.at(argv[1])();
  cudaMemcpy(values.data(), out, kBytes, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return values == expected ? 0 : 1;
}
