// This calls NPP's Sobel filter. It has less to do than the lab, because its mask is fixed and it
// takes no absolute value.
#include "../../npp_context.hpp"
#include "problem.hpp"

static NppStreamContext context;

void prepare(const Mask& /*mask*/, int /*width*/, int /*height*/) { context = npp_context(); }

void launch(Image<const uint8_t> in, Image<uint8_t> out) {
  const NppiSize size{in.width, in.height};
  npp_check(nppiFilterSobelVertBorder_8u_C1R_Ctx(in.data, in.pitch, size, {0, 0}, out.data,
                                                 out.pitch, size, NPP_BORDER_REPLICATE, context));
}
