// The reference scans in one pass, like step 3, with two changes. First, a message is a single
// 64-bit value, so it needs no fence. Second, the tiles are large, and neighbouring lanes load
// neighbouring groups. The GPU therefore has many loads in flight, even while some blocks wait.
#include "problem.hpp"
#include "warp.cuh"
#include "wide.cuh"

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;
constexpr int kGroups = 16;  // groups of four values per thread
constexpr int kPerWarp = 32 * 4 * kGroups;
constexpr int kTile = kWarps * kPerWarp;

// The low half of a message is a sum, and the high half says which kind of sum it is. A message of
// zero means that the tile has not published anything yet.
using Message = unsigned long long;
constexpr Message kOwnSum = 1ULL << 32U;
constexpr Message kSumSoFar = 2ULL << 32U;

// Returns the sum of all the tiles before this one. A whole warp calls this, and each lane looks at
// a different tile.
__device__ unsigned look_back(volatile Message* messages, int tile, unsigned own_sum, int lane) {
  if (lane == 0) messages[tile] = kOwnSum + own_sum;
  unsigned before = 0;
  unsigned finished = 0;  // Bit n is set if lane n has found a running total.
  for (int other = tile - 1 - lane; finished == 0; other -= 32) {
    Message message = other < 0 ? kSumSoFar : 0;
    while (message == 0) message = messages[other];
    finished = __ballot_sync(kAllLanes, message >= kSumSoFar);
    // The nearest running total already includes all the tiles before it, so the lanes that look
    // further back add nothing. __ffs gives the position of the lowest set bit, counting from 1.
    if (finished == 0 || lane < __ffs(static_cast<int>(finished)))
      before += static_cast<unsigned>(message);
  }
  before = warp_sum(before);
  if (lane == 0) messages[tile] = kSumSoFar + (before + own_sum);
  return before;
}

__global__ void __launch_bounds__(kThreads)
    scan(const unsigned* in, unsigned* out, int n, unsigned* next_tile, Message* messages) {
  __shared__ int tile;
  __shared__ unsigned of_warp[kWarps];
  __shared__ unsigned before_tile;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();

  // A warp loads 128 consecutive values at a time, four per lane.
  const int start = tile * kTile + warp * kPerWarp + 4 * lane;
  Group<unsigned, 4> groups[kGroups];
  if ((tile + 1) * kTile <= n) {
#pragma unroll
    for (int k = 0; k < kGroups; ++k) groups[k] = load_group<4>(in, start + 128 * k);
  } else {
#pragma unroll
    for (int k = 0; k < kGroups; ++k) groups[k] = load_group_or_zeros<4>(in, start + 128 * k, n);
  }

  // Compute the tile's total before anything else, because later tiles are waiting for it. Each
  // group is scanned on the way.
  unsigned own = 0;
#pragma unroll
  for (Group<unsigned, 4>& group : groups) {
    for (int i = 1; i < 4; ++i) group.value[i] += group.value[i - 1];
    own += group.value[3];
  }
  own = warp_sum(own);
  if (lane == 0) of_warp[warp] = own;
  __syncthreads();
  if (warp == 0) {
    const unsigned sum =
        look_back(messages, tile, warp_sum(lane < kWarps ? of_warp[lane] : 0), lane);
    if (lane == 0) before_tile = sum;
  }
  __syncthreads();

  // Finish the scan, 128 values at a time. `before` is the sum of everything that comes before
  // those values.
  unsigned before = before_tile;
  for (int earlier = 0; earlier < warp; ++earlier) before += of_warp[earlier];
#pragma unroll
  for (int k = 0; k < kGroups; ++k) {
    const unsigned in_warp = warp_scan(groups[k].value[3]);
    const unsigned before_group = before + in_warp - groups[k].value[3];
    for (unsigned& value : groups[k].value) value += before_group;
    store_group(out, start + 128 * k, n, groups[k]);
    before += __shfl_sync(kAllLanes, in_warp, 31);
  }
}

void prepare(int /*n*/) {}

void launch(const unsigned* in, unsigned* out, int n, unsigned* scratch) {
  const int tiles = ceil_div(n, kTile);
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Message)));
  scan<<<tiles, kThreads>>>(in, out, n, scratch, reinterpret_cast<Message*>(scratch) + 1);
}
