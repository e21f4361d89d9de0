#include <algorithm>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

// A loop with a volatile load, that stores nothing but to its own thread's memory.
bool is_polling_loop(const std::vector<Op>& ops, size_t end) {
  if (ops[end].flow != Flow::Branch || ops[end].target > end) return false;
  const auto first = ops.begin() + ops[end].target;
  const auto last = ops.begin() + static_cast<ptrdiff_t>(end);
  const auto polls = [](const Op& op) { return op.form == Form::Load && op.is_volatile; };
  const auto stores = [](const Op& op) {
    return op.form == Form::Store && op.space != Space::Local;
  };
  return std::any_of(first, last, polls) && std::none_of(first, last, stores);
}

}  // namespace

void classify_volatile_accesses(Program& program) {
  bool has_fences = false;
  for (size_t i = 0; i < program.ops.size(); ++i) {
    has_fences |= program.ops[i].form == Form::Fence;
    program.has_atomics |= program.ops[i].form == Form::Atomic;
    program.polls = program.polls || is_polling_loop(program.ops, i);
  }
  for (Op& op : program.ops) op.strong |= op.is_volatile && (has_fences || program.polls);
}

}  // namespace warplab::sim
