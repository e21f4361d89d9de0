// The reference: every block takes an equal share of the entries, and puts their products in shared
// memory. It then adds up and stores each row that ends in its share. The products that are left
// over belong to a row that ends in a later share, and a small second kernel adds their sum to that
// row. All the searching for rows is done once, in `prepare`.
#include <algorithm>
#include <vector>

#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 128;
constexpr int kGroups = 2;                      // groups of four entries per thread
constexpr int kShare = 4 * kGroups * kThreads;  // entries per block

struct Shares {
  int count;
  // For each share, the first row that ends in that share or after it. One more element follows
  // those of the last share.
  int* first_row;
  // For each share, the sum of its products whose row ends in a later share.
  float* left_over;
};
static Shares shares;

// Loads four values with __ldcs, which tells the caches that the values will not be needed again.
// The caches then keep `x` instead.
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
  const int last_row = all.first_row[blockIdx.x + 1];  // This row does not end in this share.

  // Load this thread's entries. Only the last share can be partly empty.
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
  // Prefetch the part of row_start that is needed after the barrier, one sector per thread.
  if (first_row + 8 * threadIdx.x <= last_row) prefetch(a.row_start + first_row + 8 * threadIdx.x);
#pragma unroll
  for (int k = 0; k < kGroups; ++k) {
    for (int i = 0; i < 4; ++i) values[k].value[i] *= x[columns[k].value[i]];
    store_group(products, 4 * (k * kThreads + threadIdx.x), kShare, values[k]);
  }
  __syncthreads();

  // A team of lanes adds up each row. A team has 1, 2, 4, 8, 16 or 32 lanes. We choose the largest
  // size that gives every row its own team, or 1 if there are too many rows for that.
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
    // Add up the sums of the team's lanes, as warp_sum does for a whole warp.
    for (int d = team / 2; d > 0; d /= 2) sum += __shfl_xor_sync(kAllLanes, sum, d);
    if (member == 0 && row < last_row) out[row] = sum;
    if (member == 0 && row == last_row) all.left_over[blockIdx.x] = sum;
  }
}

// Adds each share's left-over sum to its row. A long row gets one from each of several shares.
__global__ void add_left_overs(float* out, Shares all) {
  const int share = blockIdx.x * kThreads + threadIdx.x;
  if (share < all.count - 1) atomicAdd(&out[all.first_row[share + 1]], all.left_over[share]);
}

// Finds the first row of each share, with a binary search on the CPU.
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
