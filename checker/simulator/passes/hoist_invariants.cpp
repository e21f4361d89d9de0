// Finds the ops that give the same in every block of a launch, such as those that load parameters
// or compute from threadIdx. Each warp runs them once, and they are still counted every time.
#include <algorithm>
#include <unordered_map>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

bool depends_only_on_inputs(const Op& op) {
  constexpr std::array kForms{
      Form::Copy,      Form::Add, Form::Subtract, Form::Multiply,  Form::MultiplyAdd,
      Form::ShiftLeft, Form::And, Form::Or,       Form::Parameter, Form::CompareIntegers};
  return op.flow == Flow::Next && op.guard == kNoReg &&
         std::count(kForms.begin(), kForms.end(), op.form) > 0;
}

bool is_same_in_every_block(const VirtualReg& reg) {
  if (!reg.special) return reg.value || reg.invariant;
  return (*reg.special < Special::BlockX || *reg.special > Special::BlockZ) &&
         *reg.special != Special::Multiprocessor;
}

}  // namespace

void hoist_invariants(std::vector<Op>& ops, std::vector<VirtualReg>& regs) {
  constexpr int kMostHoisted = 64;  // each needs a slot of its own, which takes room in the cache
  std::unordered_map<Reg, int> writes;
  for (const Op& op : ops) {
    for (int k = 0; k < op.outs; ++k) ++writes[op.out[k]];
  }
  int hoisted = 0;
  for (Op& op : ops) {
    const bool invariant =
        hoisted < kMostHoisted && depends_only_on_inputs(op) &&
        std::all_of(
            op.in.begin(), op.in.begin() + op.ins,
            [&](Reg reg) { return is_same_in_every_block(regs[reg]); }) &&
        std::all_of(
            op.out.begin(), op.out.begin() + op.outs, [&](Reg reg) { return writes[reg] == 1; });
    if (!invariant) continue;
    op.invariants_from_here = 1;
    ++hoisted;
    for (int k = 0; k < op.outs; ++k) regs[op.out[k]].invariant = true;
  }
  for (size_t i = ops.size() - 1; i-- > 0;) {
    if (ops[i].invariants_from_here > 0)
      ops[i].invariants_from_here += ops[i + 1].invariants_from_here;
  }
}

}  // namespace warplab::sim
