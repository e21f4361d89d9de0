// Runs a family of operations over edge values and seeded random ones, and prints a line for each:
// "NAME<tab>HASH" of all its results, or for an approximate one
// "NAME<tab>~ RELATIVE ABSOLUTE VALUE...". With any argument it prints every result instead.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kSamples = 4096;
constexpr int kMostOperations = 400;

// The same three operands at each width. The letters are those of inline PTX.
struct Operands {
  uint16_t h[3];
  uint32_t r[3];
  uint64_t l[3];
};

struct Column {
  char name[96];
  double relative;
  double absolute;
  uint64_t bits[kSamples];
};

class Sink {
 public:
  __device__ explicit Sink(Column* columns) : next_(columns) {}

  template <class T>
  __device__ void exact(const char* name, T value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    put(name, bits, 0, 0);
  }
  __device__ void near(const char* name, double value, double relative, double absolute) {
    put(name, __double_as_longlong(value), relative, absolute);
  }

 private:
  __device__ __noinline__ void put(const char* name, uint64_t bits, double relative,
                                   double absolute) {
    const unsigned sample = blockIdx.x * blockDim.x + threadIdx.x;
    Column& column = *next_++;
    column.bits[sample] = bits;
    if (sample != 0) return;
    for (size_t i = 0; name[i] != 0 && i + 1 < sizeof column.name; ++i) column.name[i] = name[i];
    column.relative = relative;
    column.absolute = absolute;
  }

  Column* next_;
};

#define EXACT(...) sink.exact(#__VA_ARGS__, __VA_ARGS__)
#define NEAR(relative, absolute, ...) sink.near(#__VA_ARGS__, __VA_ARGS__, relative, absolute)
#define PTX(R, name, text, ...)                             \
  {                                                         \
    Operands result{};                                      \
    asm volatile(text : "=" #R(result.R[0]) : __VA_ARGS__); \
    sink.exact(name, result.R[0]);                          \
  }
#define OP1(R, A, op) PTX(R, op, op " %0, %1;", #A(in.A[0]))
#define OP2(R, A, B, op) PTX(R, op, op " %0, %1, %2;", #A(in.A[0]), #B(in.B[1]))
#define OP3(R, A, B, C, op) PTX(R, op, op " %0, %1, %2, %3;", #A(in.A[0]), #B(in.B[1]), #C(in.C[2]))
#define TEST(A, op) \
  PTX(r, op, "{ .reg .pred p; " op " p, %1, %2; selp.u32 %0, 1, 0, p; }", #A(in.A[0]), #A(in.A[1]))

inline uint64_t next_random() {
  static uint64_t state = 2026;
  uint64_t z = state += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
  return z ^ (z >> 31U);
}

inline std::vector<uint64_t> integer_edges(unsigned width) {
  const uint64_t top = uint64_t{1} << (width - 1);
  std::vector<uint64_t> edges{top, top - 1, top + 1, 0x80808080, 0x7F7F7F7F, 0x7FFF8000};
  for (const uint64_t n : {0,  1,   2,   3,   7,   8,     16,    31,    32,      33,           63,
                           64, 127, 128, 255, 256, 32767, 32768, 65535, 1 << 23, (1 << 24) + 1}) {
    edges.insert(edges.end(), {n, 0 - n});
  }
  return edges;
}

// Zero, subnormals, ties, the ends of the integer types, the largest number, infinity and NaNs.
inline std::vector<uint64_t> float_edges(unsigned width, unsigned fraction) {
  const uint64_t unit = uint64_t{1} << fraction;
  const uint64_t sign = uint64_t{1} << (width - 1);
  const uint64_t one = sign / 2 - unit;
  const uint64_t infinity = sign - unit;
  std::vector<uint64_t> edges{
      0,        1,        unit - 1,     unit,           one - unit,
      one - 1,  one,      one + 1,      one + unit / 2, one + unit + unit / 4,
      infinity, sign - 1, infinity - 1, infinity + 1,   infinity + unit / 2};
  for (const uint64_t power : {7, 8, 15, 16, 31, 32, 63, 64})
    edges.push_back((one + power * unit) % sign);
  for (size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(edges[i] | sign);
  return edges;
}

// Every two edges meet. The random rest is mostly of like size, so that sums round and cancel.
inline uint64_t draw(int sample, int operand, unsigned width, unsigned fraction) {
  const std::vector<uint64_t> edges =
      fraction == 0 ? integer_edges(width) : float_edges(width, fraction);
  const size_t count = edges.size();
  const uint64_t random = next_random();
  const size_t place = sample * size_t{1237} % kSamples;  // so that any stretch has some of each
  if (place < count * count)
    return edges[operand == 2 ? random % count : (operand == 0 ? place : place / count) % count];
  if (place % 4 == 0) return random;
  if (fraction == 0) return random >> (next_random() % 64);
  const uint64_t unit = uint64_t{1} << fraction;
  const uint64_t sign = uint64_t{1} << (width - 1);
  return (random & (sign | (unit - 1))) | (sign / 2 - 6 * unit + next_random() % 12 * unit);
}

enum class Values : uint8_t { Integers, Floats, Halves, Brains };

template <void (*Family)(Sink&, const Operands&)>
__global__ void apply(const Operands* operands, Column* columns) {
  Sink sink(columns);
  const Operands in = operands[blockIdx.x * blockDim.x + threadIdx.x];
  Family(sink, in);
}

inline void print_column(const Column& column, const Operands* operands, bool everything) {
  constexpr int kValuesShown = 40;
  for (int i = 0; everything && i < kSamples; ++i) {
    const Operands& in = operands[i];
    std::printf("%s\t%x %x %x / %x %x %x / %lx %lx %lx\t%lx\n", column.name, in.h[0], in.h[1],
                in.h[2], in.r[0], in.r[1], in.r[2], in.l[0], in.l[1], in.l[2], column.bits[i]);
  }
  if (column.relative + column.absolute == 0) {
    uint64_t hash = 0;
    for (const uint64_t bits : column.bits)
      hash = (hash ^ (hash >> 29U) ^ bits) * 0x9E3779B97F4A7C15 + 1;
    std::printf("%s\t%016lx\n", column.name, hash);
    return;
  }
  std::printf("%s\t~ %g %g", column.name, column.relative, column.absolute);
  for (int i = 0; i < kValuesShown; ++i) {
    double value = 0;
    std::memcpy(&value, &column.bits[i], sizeof value);
    std::printf(" %.*g", column.relative + column.absolute < 1e-9 ? 17 : 9, value);
  }
  std::puts("");
}

template <void (*Family)(Sink&, const Operands&)>
void record(Values values, int argc) {
  Operands* operands = nullptr;
  Column* columns = nullptr;
  cudaMallocManaged(&operands, kSamples * sizeof *operands);
  cudaMallocManaged(&columns, kMostOperations * sizeof *columns);
  std::memset(columns, 0, kMostOperations * sizeof *columns);
  const bool integers = values == Values::Integers;
  const unsigned small = values == Values::Brains ? 7 : 10;
  for (int i = 0; i < kSamples; ++i) {
    for (int k = 0; k < 3; ++k) {
      Operands& in = operands[i];
      in.h[k] = draw(i, k, 16, integers ? 0 : small);
      in.r[k] = draw(i, k, 32, integers ? 0 : 23);
      in.l[k] = draw(i, k, 64, integers ? 0 : 52);
      if (values >= Values::Halves) in.r[k] = draw(i + 1, k, 16, small) << 16U | in.h[k];
    }
  }
  apply<Family><<<kSamples / 128, 128>>>(operands, columns);
  if (cudaDeviceSynchronize() != cudaSuccess) std::puts("the kernel failed");
  for (const Column* column = columns; column->name[0] != 0; ++column)
    print_column(*column, operands, argc > 1);
  cudaFree(operands);
  cudaFree(columns);
}
