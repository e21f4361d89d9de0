// This calls NPP's general filter, which repeats the border's pixels instead of using zeros.
#include "../../npp_context.hpp"
#include "problem.hpp"

static NppStreamContext context;
static int divisor;
__device__ int weights[kMaxSide * kMaxSide];
static int* weights_address;

void prepare(const Mask& mask, int /*width*/, int /*height*/) {
  context = npp_context();
  divisor = 1 << mask.shift;
  const int side = 2 * mask.radius + 1;
  int packed[kMaxSide * kMaxSide] = {};
  for (int n = 0; n < side * side; ++n) packed[n] = int{mask.weight[n / side][n % side]};
  CUDA_CHECK(cudaMemcpyToSymbol(weights, packed, sizeof packed));
  CUDA_CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&weights_address), weights));
}

void launch(Image<const uint8_t> in, Image<uint8_t> out, int radius) {
  const NppiSize size{in.width, in.height};
  const int side = 2 * radius + 1;
  npp_check(nppiFilterBorder_8u_C1R_Ctx(in.data, in.pitch, size, {0, 0}, out.data, out.pitch, size,
                                        weights_address, {side, side}, {radius, radius}, divisor,
                                        NPP_BORDER_REPLICATE, context));
}
