// Finds out whether the values in memory can change which addresses a function accesses.
#include <algorithm>
#include <unordered_set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {

bool is_steered_by_memory(const std::vector<Op>& ops) {
  std::unordered_set<Reg> loaded;
  const auto is_loaded = [&](Reg reg) { return loaded.count(reg) > 0; };
  // A loop can carry a value back to an earlier op, so this repeats until nothing is added.
  for (size_t known = ~size_t{0}; known != loaded.size();) {
    known = loaded.size();
    for (const Op& op : ops) {
      const bool accesses = op.unit == Unit::Memory || op.form == Form::Load ||
                            op.form == Form::Store || op.form == Form::Atomic;
      if (op.flow == Flow::Call || is_loaded(op.guard) ||
          (accesses && op.ins > 0 && is_loaded(op.in[0])))
        return true;
      if (accesses || op.unit == Unit::Texture ||
          std::any_of(op.in.begin(), op.in.begin() + op.ins, is_loaded))
        loaded.insert(op.out.begin(), op.out.begin() + op.outs);
    }
  }
  return false;
}

}  // namespace warplab::sim
