#include <algorithm>
#include <unordered_set>
#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

// Whether one machine instruction does both: IADD3, LEA, IMAD, LOP3.
bool does_both(const Op& first, const Op& second) {
  if (second.form == Form::And || second.form == Form::Or)
    return first.form == Form::And || first.form == Form::Or;
  if (second.form != Form::Add && second.form != Form::Subtract) return false;
  return first.form == Form::Add || first.form == Form::Subtract || first.form == Form::Multiply ||
         first.form == Form::ShiftLeft;
}

// The assembler unrolls a short loop that only reads, and counts by a constant, four times more.
void note_unrolling(std::vector<Op>& ops, size_t end, const std::vector<VirtualReg>& regs) {
  constexpr size_t kLongest = 48;
  if (ops[end].flow != Flow::Branch || ops[end].target > end || end - ops[end].target > kLongest)
    return;
  const auto first = ops.begin() + ops[end].target;
  const auto last = ops.begin() + static_cast<ptrdiff_t>(end) + 1;
  const auto writer_of = [&](Reg reg) {
    return std::find_if(first, last, [&](const Op& op) { return op.outs > 0 && op.out[0] == reg; });
  };
  const auto counts = [&](Reg reg) {
    const auto step = writer_of(reg);
    return step != last && step->form == Form::Add && regs[step->in[1]].value;
  };
  int tests = 0;
  for (auto op = first; op != last; ++op) {
    if (op->form == Form::Store || op->form == Form::Atomic ||
        (op->flow != Flow::Next && op->flow != Flow::Branch))
      return;
    if (op->guard == kNoReg) continue;
    const auto test = writer_of(op->guard);
    if (++tests > 1 || test == last ||
        std::none_of(test->in.begin(), test->in.begin() + test->ins, counts))
      return;
  }
  for (auto op = first; op != last; ++op) op->unrolled = 4;
}

// One pass is enough, since blocks are in order.
void note_data(std::vector<Op>& ops) {
  std::unordered_set<Reg> data;
  for (Op& op : ops) {
    op.on_data = std::any_of(op.in.begin(), op.in.begin() + op.ins,
                             [&](Reg reg) { return data.count(reg) > 0; });
    if (op.on_data || (op.form == Form::Load && !op.in_frame) || op.unit == Unit::Texture)
      data.insert(op.out.begin(), op.out.begin() + op.outs);
  }
}

}  // namespace

void fold_costs(std::vector<Op>& ops, const std::vector<VirtualReg>& regs) {
  struct Uses {
    int reads = 0;
    int writes = 0;
    Op* writer = nullptr;  // if it could still be folded into its reader
  };
  for (size_t i = 0; i < ops.size(); ++i) note_unrolling(ops, i, regs);
  note_data(ops);
  std::unordered_map<Reg, Uses> uses;
  for (const Op& op : ops) {
    for (int i = 0; i < op.ins; ++i) ++uses[op.in[i]].reads;
    for (int k = 0; k < op.outs; ++k) ++uses[op.out[k]].writes;
  }
  for (Op& op : ops) {
    // A whole word of constant memory at a fixed place is an operand like any other.
    if (op.form == Form::Load && op.space == Space::Constant && regs[op.in[0]].value &&
        op.size >= 4)
      op.weight = 0;
    if (op.form == Form::Parameter && regs[op.out[0]].wide) op.unit = Unit::Control;
    bool took_one = false;
    for (int i = 0; i < op.ins && !took_one; ++i) {
      const Uses& input = uses[op.in[i]];
      took_one = input.reads == 1 && input.writes == 1 && input.writer != nullptr &&
                 input.writer->unit != Unit::None && op.unit != Unit::None &&
                 does_both(*input.writer, op);
      if (took_one) (input.writer->form == Form::Multiply ? op : *input.writer).weight = 0;
    }
    if (op.outs == 1 && !took_one) uses[op.out[0]].writer = &op;
  }
}

}  // namespace warplab::sim
