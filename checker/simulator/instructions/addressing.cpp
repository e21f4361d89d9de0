#include "simulator/instructions/addressing.hpp"

namespace warplab::sim {

Space take_space(Decoder& d) {
  // With no clusters, a cluster's shared memory is the block's.
  if (d.take_one_of({"shared", "shared::cta", "shared::cluster"}) >= 0) return Space::Shared;
  if (d.take_one_of({"param", "param::entry", "param::func"}) >= 0)
    return d.in_kernel() ? Space::Constant : Space::Local;
  return std::array{Space::Generic, Space::Global, Space::Local,
                    Space::Constant}[d.take_one_of({"global", "local", "const"}) + 1];
}

size_t take_vector_length(Decoder& d) { return size_t{1} << (d.take_one_of({"v2", "v4"}) + 1); }

void ignore_cache_hints(Decoder& d) {
  d.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  d.take("nc");
  d.ignore_starting_with({"L1::", "L2::"});
}

Consistency take_consistency(Decoder& d) {
  d.take("weak");
  const int order = d.take_one_of({"relaxed", "acquire", "release", "acq_rel", "sc"});
  const int scope = d.take_one_of({"cta", "cluster", "gpu", "sys"});
  constexpr std::array kScopes{Scope::Device, Scope::Block, Scope::Block, Scope::Device,
                               Scope::System};
  return {order >= 0, order >= 2, order == 1 || order >= 3, kScopes[scope + 1]};
}

Op& emit_access(Decoder& d, Handler run, Form form, Space space, Decoder::Address address, int size,
                Consistency consistency, const std::vector<Reg>& outs,
                std::vector<Reg> other_inputs) {
  if (size > kWidestAccess || address.kernel_parameter) throw UnsupportedCode{};
  const bool in_frame = address.base == kNoReg;
  other_inputs.insert(other_inputs.begin(), in_frame ? d.constant(0) : address.base);
  Op& op = d.emit(run, outs, other_inputs, in_frame ? Unit::None : Unit::Memory, Spread::Own, form);
  op.in_frame = in_frame;
  op.space = in_frame ? Space::Local : space;
  op.offset = address.offset;
  op.size = op.element_size = static_cast<uint8_t>(size);
  op.strong = consistency.strong;
  op.releases = consistency.releases;
  op.acquires = consistency.acquires;
  op.scope = consistency.scope;
  return op;
}

}  // namespace warplab::sim
