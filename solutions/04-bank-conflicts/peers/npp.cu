// This calls NPP's row filter and then its column filter. Both repeat the border's pixels.
#include "../../npp_context.hpp"
#include "problem.hpp"

static NppStreamContext context;
__device__ Taps weights;
static float* weights_address;

void prepare(const Taps& taps, int /*width*/, int /*height*/) {
  context = npp_context();
  CUDA_CHECK(cudaMemcpyToSymbol(weights, &taps, sizeof taps));
  CUDA_CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&weights_address), weights));
}

void launch(Image<const float> in, Image<float> scratch, Image<float> out) {
  const NppiSize size{in.width, in.height};
  npp_check(nppiFilterRowBorder_32f_C1R_Ctx(in.data, in.pitch, size, {0, 0}, scratch.data,
                                            scratch.pitch, size, weights_address, kTaps, kRadius,
                                            NPP_BORDER_REPLICATE, context));
  npp_check(nppiFilterColumnBorder_32f_C1R_Ctx(scratch.data, scratch.pitch, size, {0, 0}, out.data,
                                               out.pitch, size, weights_address, kTaps, kRadius,
                                               NPP_BORDER_REPLICATE, context));
}
