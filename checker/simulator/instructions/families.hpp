// The instruction set, a file for each family. To add an instruction, write a function that reads
// it from the Decoder and emits its ops, and list it in its family's table.
#pragma once

#include <map>

#include "simulator/decoder/decoder.hpp"

namespace warplab::sim {

using Family = std::map<std::string_view, void (*)(Decoder&)>;

Family integer_family();
Family bit_family();
Family video_family();
Family float_family();
Family compare_family();
Family convert_family();
Family move_family();
Family load_store_family();
Family atomic_family();
Family async_copy_family();
Family mbarrier_family();
Family collective_family();
Family control_family();
Family texture_family();
Family tensor_family();

// Throws UnsupportedCode if no family has it.
void decode_instruction(Decoder& decoder);

void decode_warp_barrier(Decoder& d);

// What runs printf, assert, malloc or free on the device; null for any other name.
Handler system_call_named(const std::string& name);

// For passes/fuse_multiply_adds.cpp. A multiply that keeps its factors copies them to out[1] and
// out[2]; a fused add has them as in[0] and in[1].
bool can_fuse(const Op& multiply, const Op& add);
void keep_factors(Op& multiply);
void make_fused(Op& add, bool negate_product, bool negate_addend);

}  // namespace warplab::sim
