// The reference: every block takes an equal share of the entries, and puts their products in shared
// memory. It then stores each row that ends in its share. What is left belongs to a row that ends
// in a later share, and a small second kernel adds it. `prepare` does all the searching.
#include <algorithm>
#include <vector>

#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 128;
constexpr int kGroups = 2;  // of four entries, per thread
constexpr int kShare = 4 * kGroups * kThreads;

struct Shares {
  int count;
  int* first_row;  // that ends in each share, or after it. There is one more, for the end
  float* left_over;
};
static Shares shares;

// __ldcs tells the caches that these values will not be needed again, so that they keep `x`
// instead.
template <class T>
__device__ Group<T, 4> load_once(const T* address) {
  const int4 bits = __ldcs(reinterpret_cast<const int4*>(address));
  Group<T, 4> group{};
  memcpy(&group, &bits, sizeof group);
  return group;
}

__global__ void __launch_bounds__(kThreads)
    multiply(SparseMatrix a, const float* x, float* out, Shares all) {
  __shared__ alignas(16) float products[kShare];
  const int start = blockIdx.x * kShare;
  const int first_row = all.first_row[blockIdx.x];
  const int last_row = all.first_row[blockIdx.x + 1];  // this one does not end here

  Group<int, 4> columns[kGroups];
  Group<float, 4> values[kGroups];
  const auto entry = [&](int k) { return start + 4 * (k * kThreads + threadIdx.x); };
  if (start + kShare <= a.entries) {
#pragma unroll
    for (int k = 0; k < kGroups; ++k) {
      columns[k] = load_once(a.column + entry(k));
      values[k] = load_once(a.value + entry(k));
    }
  } else {
#pragma unroll
    for (int k = 0; k < kGroups; ++k) {
      columns[k] = load_group_or_zeros<4>(a.column, entry(k), a.entries);
      values[k] = load_group_or_zeros<4>(a.value, entry(k), a.entries);
    }
  }
  if (first_row + 8 * threadIdx.x <= last_row) prefetch(a.row_start + first_row + 8 * threadIdx.x);
#pragma unroll
  for (int k = 0; k < kGroups; ++k) {
    for (int i = 0; i < 4; ++i) values[k].value[i] *= x[columns[k].value[i]];
    store_group(products, 4 * (k * kThreads + threadIdx.x), kShare, values[k]);
  }
  __syncthreads();

  // A team of lanes adds up each row. The fewer rows there are, the longer they are, and the larger
  // the teams.
  int team_bits = 5;
  while (team_bits > 0 && kThreads >> team_bits <= last_row - first_row) --team_bits;
  const int team = 1 << team_bits;
  const int member = threadIdx.x & (team - 1);
  for (int first = first_row; first <= last_row; first += kThreads >> team_bits) {
    const int row = first + (threadIdx.x >> team_bits);
    float sum = 0;
    if (row <= last_row && row < a.rows) {
      const int end = min(a.row_start[row + 1] - start, kShare);
      for (int e = max(a.row_start[row] - start, 0) + member; e < end; e += team)
        sum += products[e];
    }
    for (int d = team / 2; d > 0; d /= 2) sum += __shfl_xor_sync(kAllLanes, sum, d);
    if (member == 0 && row < last_row) out[row] = sum;
    if (member == 0 && row == last_row) all.left_over[blockIdx.x] = sum;
  }
}

__global__ void add_left_overs(float* out, Shares all) {
  const int share = blockIdx.x * kThreads + threadIdx.x;
  if (share < all.count - 1) atomicAdd(&out[all.first_row[share + 1]], all.left_over[share]);
}

void prepare(const int* row_start, int rows, int entries) {
  std::vector<int> row_end(rows);
  CUDA_CHECK(cudaMemcpy(row_end.data(), row_start + 1, rows * sizeof(int), cudaMemcpyDeviceToHost));
  shares.count = std::max(ceil_div(entries, kShare), 1);
  std::vector<int> first_row(shares.count + 1);
  for (int share = 1; share <= shares.count; ++share)
    first_row[share] =
        std::upper_bound(row_end.begin(), row_end.end(), share * kShare) - row_end.begin();

  CUDA_CHECK(cudaFree(shares.first_row));
  CUDA_CHECK(cudaFree(shares.left_over));
  CUDA_CHECK(cudaMalloc(&shares.first_row, first_row.size() * sizeof(int)));
  CUDA_CHECK(cudaMalloc(&shares.left_over, shares.count * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(shares.first_row, first_row.data(), first_row.size() * sizeof(int),
                        cudaMemcpyHostToDevice));
}

void launch(SparseMatrix a, const float* x, float* out) {
  multiply<<<shares.count, kThreads>>>(a, x, out, shares);
  add_left_overs<<<ceil_div(shares.count, kThreads), kThreads>>>(out, shares);
}
