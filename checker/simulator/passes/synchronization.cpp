// Finds out which accesses are signals between threads, and which are ordinary data.
#include <algorithm>
#include <set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

bool reads_a_flag(const Op& op) { return op.steers && (op.is_volatile || op.strong); }

// A loop that reads a flag, and stores nothing but to its own thread's memory.
bool is_polling_loop(const std::vector<Op>& ops, size_t end) {
  if (ops[end].flow != Flow::Branch || ops[end].target > end) return false;
  const auto first = ops.begin() + ops[end].target;
  const auto last = ops.begin() + static_cast<ptrdiff_t>(end);
  const auto stores = [](const Op& op) {
    return op.form == Form::Store && op.space != Space::Local;
  };
  return std::any_of(first, last, reads_a_flag) && std::none_of(first, last, stores);
}

}  // namespace

void classify_synchronization(Program& program) {
  std::vector<Op>& ops = program.ops;
  bool waits = false;
  for (Op& op : ops) {
    // A -G build passes every value through calls and memory, where it cannot be followed.
    op.steers |= program.debug && (op.form == Form::Load || op.form == Form::Atomic);
  }
  for (size_t i = 0; i < ops.size(); ++i) {
    const Op& op = ops[i];
    const bool fences = op.form == Form::Fence || op.releases;
    program.has_fences |= fences;
    program.has_block_fences |= op.form == Form::Fence && op.scope == Scope::Block;
    program.has_compare_and_swap |= op.compares;
    program.signals_host |= op.scope == Scope::System;
    if (!is_polling_loop(ops, i)) continue;
    waits = true;
    // Such a loop may load a value along with its flag, and use it only once the flag is set.
    for (size_t k = op.target; k < i; ++k) {
      program.polls |= ops[k].is_volatile;
      ops[k].steers |= ops[k].is_volatile && ops[k].form == Form::Load;
    }
  }

  const bool volatile_may_signal = program.has_fences || waits;
  for (Op& op : ops) {
    op.strong |= op.is_volatile && volatile_may_signal && (op.form == Form::Store || op.steers);
    op.may_lock = !program.debug && (op.compares || op.overwrites) && op.steers && !op.acquires;
    program.reads_flags |= op.strong && op.steers;
    const bool narrow = op.scope == Scope::Block && op.space != Space::Shared;
    program.has_racy_strong_pairs |=
        op.strong && (narrow || (op.is_volatile && op.form == Form::Store && !program.debug));
  }
}

}  // namespace warplab::sim
