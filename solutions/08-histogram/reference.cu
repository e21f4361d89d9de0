// The reference: each lane has its own copy of the bins, which lies entirely in one bank. The lanes
// of a warp never use the same bank, so the time does not depend on the picture.
#include <algorithm>

#include "problem.hpp"
#include "wide.cuh"

constexpr int kThreads = 1024;
constexpr int kWarps = kThreads / 32;
constexpr int kLoads = 4;                 // loads that a lane has in flight at once
constexpr int kPiece = 32 * 16 * kLoads;  // pixels of one row that a warp takes at a time

using Bins = unsigned[kBins][32];  // Element [bin][lane] is in bank number `lane`.

static int most_blocks;  // We launch one block per multiprocessor.

// A warp calls this to count the kPiece pixels that start at `pixels`.
__device__ void count_piece(Bins& own, const uint8_t* pixels, int lane) {
  Group<unsigned, 4> words[kLoads];
#pragma unroll
  for (int k = 0; k < kLoads; ++k)
    words[k] = load_group<4>(reinterpret_cast<const unsigned*>(pixels), 4 * (32 * k + lane));
#pragma unroll
  for (const Group<unsigned, 4>& group : words) {
    for (int i = 0; i < 16; ++i) atomicAdd(&own[group.value[i / 4] >> (i % 4 * 8) & 0xFF][lane], 1);
  }
}

__global__ void __launch_bounds__(kThreads) count_pixels(Image<const uint8_t> in, unsigned* bins) {
  __shared__ Bins own;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  for (int bin = warp; bin < kBins; bin += kWarps) own[bin][lane] = 0;
  __syncthreads();

  // Each row is cut into `across` pieces, and the warps of the grid take the pieces in turn.
  const int across = ceil_div(in.width, kPiece);
  for (int piece = blockIdx.x * kWarps + warp; piece < across * in.height;
       piece += gridDim.x * kWarps) {
    const int left = piece % across * kPiece;
    const uint8_t* row = in.row(piece / across);
    if (left + kPiece <= in.width) {
      count_piece(own, row + left, lane);
    } else {
      for (int x = left + lane; x < in.width; x += 32) atomicAdd(&own[row[x]][lane], 1);
    }
  }
  __syncthreads();

  // Each thread adds up the 32 copies of one bin. Every lane starts at a different copy, so that
  // the lanes use different banks here too.
  if (threadIdx.x >= kBins) return;
  unsigned total = 0;
  for (int copy = 0; copy < 32; ++copy) total += own[threadIdx.x][(lane + copy) % 32];
  atomicAdd(&bins[threadIdx.x], total);
}

void prepare(int /*width*/, int /*height*/) {
  CUDA_CHECK(cudaDeviceGetAttribute(&most_blocks, cudaDevAttrMultiProcessorCount, 0));
}

void launch(Image<const uint8_t> in, unsigned* bins) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  const int pieces = ceil_div(in.width, kPiece) * in.height;
  count_pixels<<<std::min(ceil_div(pieces, kWarps), most_blocks), kThreads>>>(in, bins);
}
