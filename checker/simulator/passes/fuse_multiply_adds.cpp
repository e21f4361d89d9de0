#include <algorithm>
#include <unordered_map>

#include "simulator/instructions/families.hpp"
#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

struct Uses {
  int writes = 0;
  std::vector<size_t> readers;
};

// An add that a product feeds, perhaps through copies and negations.
struct Consumer {
  size_t op;
  int operand;
  bool negated;
};

bool is_add(const Op& op) {
  return op.form == Form::FusableAdd || op.form == Form::FusableSubtract;
}

class Fuser {
 public:
  Fuser(std::vector<Op>& ops, Linker& linker) : ops_(ops), linker_(linker) {
    for (size_t i = 0; i < ops.size(); ++i) {
      for (int k = 0; k < ops[i].outs; ++k) ++uses_[ops[i].out[k]].writes;
      for (int k = 0; k < ops[i].ins; ++k) uses_[ops[i].in[k]].readers.push_back(i);
    }
  }

  void run() {
    // For each add: the multiply that it takes in. Of two, the assembler takes the first operand.
    std::map<size_t, std::pair<size_t, Consumer>> chosen;
    std::map<size_t, size_t> consumers_left;
    for (size_t i = 0; i < ops_.size(); ++i) {
      std::vector<Consumer> consumers;
      if (ops_[i].form != Form::FusableMultiply || !follow(ops_[i], ops_[i], false, consumers))
        continue;
      consumers_left[i] = consumers.size();
      for (const Consumer& consumer : consumers) {
        if (consumer.operand == 0 || chosen.count(consumer.op) == 0)
          chosen[consumer.op] = {i, consumer};
      }
    }
    for (const auto& [add, choice] : chosen) {
      fuse(ops_[add], ops_[choice.first], choice.second);
      if (--consumers_left[choice.first] == 0) ops_[choice.first].unit = Unit::None;
    }
  }

 private:
  // False if anything but a fusable add uses what `source` writes.
  bool follow(const Op& multiply, const Op& source, bool negated, std::vector<Consumer>& found) {
    const Reg reg = source.out[0];
    if (uses_[reg].writes != 1 || source.guard != kNoReg) return false;
    for (const size_t index : uses_[reg].readers) {
      const Op& reader = ops_[index];
      if (is_add(reader) && reader.in[0] != reader.in[1] && can_fuse(multiply, reader)) {
        found.push_back({index, reader.in[0] == reg ? 0 : 1, negated});
      } else if ((reader.form != Form::Copy && reader.form != Form::FloatNegate) ||
                 !follow(multiply, reader, negated != (reader.form == Form::FloatNegate), found)) {
        return false;
      }
    }
    return true;
  }

  // The multiply saves its factors, since they may have changed by the time of the add.
  void fuse(Op& add, Op& multiply, const Consumer& consumer) {
    if (multiply.outs == 1) {
      const bool wide = linker_.regs()[multiply.out[0]].wide;
      multiply.out[1] = linker_.new_reg(wide, false);
      multiply.out[2] = linker_.new_reg(wide, false);
      multiply.outs = 3;
      keep_factors(multiply);
    }
    const bool subtracts = add.form == Form::FusableSubtract;
    add.in = {multiply.out[1], multiply.out[2], add.in[1 - consumer.operand]};
    add.ins = 3;
    make_fused(add, consumer.negated != (subtracts && consumer.operand == 1),
               subtracts && consumer.operand == 0);
  }

  std::vector<Op>& ops_;
  Linker& linker_;
  std::unordered_map<Reg, Uses> uses_;
};

}  // namespace

void fuse_multiply_adds(std::vector<Op>& ops, Linker& linker) { Fuser(ops, linker).run(); }

}  // namespace warplab::sim
