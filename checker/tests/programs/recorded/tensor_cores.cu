// wmma in every shape and type, mma.sync and ldmatrix. Each line is a hash of all that one form
// gives, fragments included, for many random matrices. With an argument, it prints the words too.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>
#include <vector>

namespace wmma = nvcuda::wmma;
namespace narrow = wmma::experimental::precision;
using Row = wmma::row_major;
using Column = wmma::col_major;
using Tf32 = wmma::precision::tf32;

constexpr int kTrials = 24;   // one per block
constexpr int kWords = 1024;  // per matrix and trial
constexpr int kResults = 2 * kWords;

struct Matrices {
  const uint32_t* a;
  const uint32_t* b;
  const uint32_t* c;
  uint32_t* out;

  __device__ Matrices of_this_block() const {
    const size_t trial = blockIdx.x;
    return {a + trial * kWords, b + trial * kWords, c + trial * kWords, out + trial * kResults};
  }
};

uint32_t next_random() {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32U;
}

// The trials differ in how far apart the exponents are, and in how close they are to zero. The last
// ones have any bits at all, and so infinities and NaNs.
uint32_t random_float(unsigned exponent_bits, unsigned fraction_bits, int trial) {
  const uint32_t bias = (1U << (exponent_bits - 1)) - 1;
  const uint32_t spread = 1 + trial % 4 * 4;
  uint32_t exponent = bias - spread / 2 + next_random() % spread;
  if (trial / 4 == 3) exponent = next_random() % 3 == 0 ? bias : next_random() % spread;
  if (trial / 4 == 4) exponent = bias / 2 - spread / 2 + next_random() % spread;
  if (trial / 4 == 5) exponent = next_random() % (2 * bias + 2);
  const uint32_t sign = next_random() % 2 << (exponent_bits + fraction_bits);
  if (trial / 4 >= 2 && next_random() % 4 == 0) return sign;
  return sign | exponent << fraction_bits | next_random() % (1U << fraction_bits);
}

template <class T>
uint32_t random_word(int trial, int index) {
  if (std::is_same_v<T, float> || std::is_same_v<T, Tf32>) return random_float(8, 23, trial);
  if (std::is_same_v<T, double> && index % 2 == 1) return random_float(11, 20, trial % 20);
  if (!std::is_same_v<T, half> && !std::is_same_v<T, nv_bfloat16>) {
    constexpr uint32_t kNearOverflow = 0x7FFFFC00;
    return std::is_same_v<T, int> && trial % 2 == 1 ? kNearOverflow + next_random() % 2048
                                                    : next_random();
  }
  const unsigned exponent_bits = std::is_same_v<T, half> ? 5 : 8;
  const uint32_t low = random_float(exponent_bits, 15 - exponent_bits, trial);
  return low | random_float(exponent_bits, 15 - exponent_bits, trial) << 16U;
}

bool g_prints_words = false;

template <class In, class Sum>
void record(const char* name, void (*kernel)(Matrices)) {
  constexpr size_t kAll = size_t{kTrials} * kWords;
  std::vector<uint32_t> words(5 * kAll);
  for (size_t i = 0; i < 3 * kAll; ++i) {
    const auto trial = static_cast<int>(i % kAll / kWords);
    const auto index = static_cast<int>(i);
    words[i] = i < 2 * kAll ? random_word<In>(trial, index) : random_word<Sum>(trial, index);
  }
  uint32_t* memory = nullptr;
  const size_t bytes = words.size() * sizeof(uint32_t);
  cudaMalloc(&memory, bytes);
  cudaMemcpy(memory, words.data(), bytes, cudaMemcpyHostToDevice);
  kernel<<<kTrials, 32>>>({memory, memory + kAll, memory + 2 * kAll, memory + 3 * kAll});
  const cudaError_t status = cudaMemcpy(words.data(), memory, bytes, cudaMemcpyDeviceToHost);
  cudaFree(memory);

  uint64_t hash = status;
  for (const uint32_t word : words) hash = (hash ^ word) * 0x100000001B3 + (hash >> 40U);
  std::printf("%s\t%016llx", name, static_cast<unsigned long long>(hash));
  for (size_t i = 3 * kAll; g_prints_words && i < words.size(); ++i) std::printf(" %x", words[i]);
  std::puts("");
}

template <class Fragment>
__device__ void save(const Fragment& fragment, uint32_t* out) {
  std::memcpy(out + size_t{8} * threadIdx.x, fragment.x, sizeof fragment.x);
}

template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, bool Saturates>
__global__ void fragments(Matrices all) {
  constexpr int kStride = K > 16 ? K : 32;
  const Matrices own = all.of_this_block();
  wmma::fragment<wmma::matrix_a, M, N, K, In, LayoutA> a;
  wmma::fragment<wmma::matrix_b, M, N, K, In, LayoutB> b;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  using Stored = typename decltype(a)::storage_element_type;
  __shared__ __align__(32) uint32_t tile[kWords];
  for (unsigned i = threadIdx.x; i < kWords; i += 32) tile[i] = own.b[i];
  __syncwarp();

  const auto order = [](bool rows) { return rows ? wmma::mem_row_major : wmma::mem_col_major; };
  wmma::load_matrix_sync(a, reinterpret_cast<const Stored*>(own.a), kStride);
  wmma::load_matrix_sync(b, reinterpret_cast<const Stored*>(tile), kStride);
  wmma::load_matrix_sync(sum, reinterpret_cast<const Sum*>(own.c), 32,
                         order(std::is_same_v<LayoutA, Row>));
  save(a, own.out);
  save(b, own.out + 256);
  if constexpr (std::is_same_v<In, narrow::b1>) {
    wmma::bmma_sync(sum, a, b, sum, wmma::experimental::bmmaBitOpAND);
    wmma::bmma_sync(sum, a, b, sum, wmma::experimental::bmmaBitOpXOR);
  } else if constexpr (Saturates) {
    wmma::mma_sync(sum, a, b, sum, true);
  } else {
    wmma::mma_sync(sum, a, b, sum);
  }
  save(sum, own.out + 512);
  wmma::store_matrix_sync(reinterpret_cast<Sum*>(own.out + kWords), sum, 32,
                          order(std::is_same_v<LayoutB, Row>));
}

#define WMMA(m, n, k, In, Sum, A, B, saturates)                            \
  record<In, Sum>("wmma " #m " " #n " " #k " " #In " " #Sum " " #A " " #B, \
                  fragments<m, n, k, In, Sum, A, B, saturates>)
#define WMMA_BOTH_WAYS(m, n, k, In, Sum)      \
  WMMA(m, n, k, In, Sum, Row, Column, false); \
  WMMA(m, n, k, In, Sum, Column, Row, (std::is_same_v<Sum, int>))
#define WMMA_ALL_SHAPES(In, Sum)       \
  WMMA_BOTH_WAYS(16, 16, 16, In, Sum); \
  WMMA_BOTH_WAYS(32, 8, 16, In, Sum);  \
  WMMA_BOTH_WAYS(8, 32, 16, In, Sum)

// Each lane has four words of each matrix, of which a form may use fewer.
#define MMA(name, In, Sum, text)                                        \
  __global__ void name(Matrices all) {                                  \
    const Matrices own = all.of_this_block();                           \
    const uint4 a = reinterpret_cast<const uint4*>(own.a)[threadIdx.x]; \
    const uint4 b = reinterpret_cast<const uint4*>(own.b)[threadIdx.x]; \
    uint4 c = reinterpret_cast<const uint4*>(own.c)[threadIdx.x];       \
    asm("mma.sync.aligned." text ";"                                    \
        : "+r"(c.x), "+r"(c.y), "+r"(c.z), "+r"(c.w)                    \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));  \
    reinterpret_cast<uint4*>(own.out)[threadIdx.x] = c;                 \
  }                                                                     \
  void record_##name() { record<In, Sum>("mma " #name, name); }
#define FOUR " {%0, %1, %2, %3}"
#define TWO " {%0, %1}"
#define DEEP ", {%4, %5, %6, %7}, {%8, %9},"
#define SHALLOW ", {%4, %5}, {%8},"

MMA(half_16, half, float, "m16n8k16.row.col.f32.f16.f16.f32" FOUR DEEP FOUR)
MMA(half_8, half, float, "m16n8k8.row.col.f32.f16.f16.f32" FOUR SHALLOW FOUR)
MMA(all_half_16, half, half, "m16n8k16.row.col.f16.f16.f16.f16" TWO DEEP TWO)
MMA(all_half_8, half, half, "m16n8k8.row.col.f16.f16.f16.f16" TWO SHALLOW TWO)
MMA(bfloat_16, nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32" FOUR DEEP FOUR)
MMA(bfloat_8, nv_bfloat16, float, "m16n8k8.row.col.f32.bf16.bf16.f32" FOUR SHALLOW FOUR)
MMA(tf32_8, Tf32, float, "m16n8k8.row.col.f32.tf32.tf32.f32" FOUR DEEP FOUR)
MMA(tf32_4, Tf32, float, "m16n8k4.row.col.f32.tf32.tf32.f32" FOUR SHALLOW FOUR)
MMA(bytes_32, char, int, "m16n8k32.row.col.s32.u8.s8.s32" FOUR DEEP FOUR)
MMA(saturated_32, char, int, "m16n8k32.row.col.satfinite.s32.s8.s8.s32" FOUR DEEP FOUR)
MMA(bytes_16, char, int, "m16n8k16.row.col.s32.s8.u8.s32" FOUR SHALLOW FOUR)
MMA(small_bytes, char, int, "m8n8k16.row.col.s32.u8.u8.s32" TWO ", {%4}, {%8}," TWO)

__global__ void load_matrices(Matrices all) {
  const Matrices own = all.of_this_block();
  __shared__ __align__(16) uint32_t tile[kWords];
  for (unsigned i = threadIdx.x; i < kWords; i += 32) tile[i] = own.a[i];
  __syncwarp();
  const auto row = static_cast<unsigned>(__cvta_generic_to_shared(tile) +
                                         own.b[threadIdx.x] % (kWords / 4) * size_t{16});
  uint32_t* out = own.out + size_t{16} * threadIdx.x;
#define LDMATRIX(form, registers, first)                                             \
  asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 " registers ", [%4];" \
               : "+r"(out[first]), "+r"(out[(first) + 1]), "+r"(out[(first) + 2]),   \
                 "+r"(out[(first) + 3])                                              \
               : "r"(row))
  LDMATRIX("x1", "{%0}", 0);
  LDMATRIX("x1.trans", "{%0}", 1);
  LDMATRIX("x2", TWO, 2);
  LDMATRIX("x2.trans", TWO, 4);
  LDMATRIX("x4", FOUR, 6);
  LDMATRIX("x4.trans", FOUR, 10);
}

int main(int argc, char** /*argv*/) {
  g_prints_words = argc > 1;
  for (const auto one : {record_half_16, record_half_8, record_all_half_16, record_all_half_8,
                         record_bfloat_16, record_bfloat_8, record_tf32_8, record_tf32_4,
                         record_bytes_32, record_saturated_32, record_bytes_16, record_small_bytes})
    one();
  record<char, char>("ldmatrix", load_matrices);
  WMMA_ALL_SHAPES(half, float);
  WMMA_ALL_SHAPES(half, half);
  WMMA_ALL_SHAPES(nv_bfloat16, float);
  WMMA_ALL_SHAPES(signed char, int);
  WMMA(16, 16, 16, unsigned char, int, Row, Row, false);
  WMMA_BOTH_WAYS(16, 16, 8, Tf32, float);
  WMMA(8, 8, 32, narrow::s4, int, Row, Column, false);
  WMMA(8, 8, 32, narrow::u4, int, Row, Column, true);
  WMMA(8, 8, 128, narrow::b1, int, Row, Column, false);
  WMMA_BOTH_WAYS(8, 8, 4, double, double);
}
