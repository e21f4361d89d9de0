#include "judge/performance/instruction_mix.hpp"

#include <algorithm>
#include <array>

namespace warplab {

const char* name_of(InstructionKind kind) {
  constexpr std::array kNames{"float",   "double",        "tensor",        "integer-multiply",
                              "integer", "global-memory", "shared-memory", "synchronization",
                              "other"};
  return kNames.at(static_cast<size_t>(kind));
}

std::vector<InstructionShare> instruction_mix(const Counters& counts) {
  using Kind = InstructionKind;
  const Counters& c = counts;
  std::vector<InstructionShare> mix{
      {Kind::Float, c.float_instructions + c.special_instructions},
      {Kind::Double, c.double_instructions + c.double_conversions},
      {Kind::Tensor, c.tensor_products},
      {Kind::IntegerMultiply, c.data_multiplies},
      {Kind::Integer, c.logic_instructions + c.multiply_instructions - c.data_multiplies +
                          c.division_instructions},
      {Kind::GlobalMemory,
       c.global_requests() + c.texture_requests + c.atomic_requests + c.local_requests},
      {Kind::SharedMemory,
       c.shared_load_requests + c.shared_store_requests + c.shared_other_requests},
      {Kind::Synchronization, c.barriers + c.shuffles}};
  double named = 0;
  for (const InstructionShare& part : mix) named += part.instructions;
  mix.push_back({Kind::Other, c.instructions - named});

  const auto is_absent = [](const InstructionShare& part) { return part.instructions < 0.5; };
  mix.erase(std::remove_if(mix.begin(), mix.end(), is_absent), mix.end());
  for (InstructionShare& part : mix)
    part.share = part.instructions / std::max(named, c.instructions);
  std::stable_sort(mix.begin(), mix.end(),
                   [](const auto& a, const auto& b) { return a.share > b.share; });
  return mix;
}

}  // namespace warplab
