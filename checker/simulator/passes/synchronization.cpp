// Finds out which accesses are signals between threads, and which are ordinary data.
#include <algorithm>
#include <set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

bool reads_a_flag(const Op& op) { return op.steers && (op.is_volatile || op.strong); }

bool stores(const Op& op) { return op.form == Form::Store && op.space != Space::Local; }

// A loop that reads a flag, and stores nothing but to its own thread's memory.
bool is_polling_loop(const std::vector<Op>& ops, size_t end) {
  if (ops[end].flow != Flow::Branch || ops[end].target > end) return false;
  const auto first = ops.begin() + ops[end].target;
  const auto last = ops.begin() + static_cast<ptrdiff_t>(end);
  return std::any_of(first, last, reads_a_flag) && std::none_of(first, last, stores);
}

// The compiler may put a copy of a polling loop's first read before the loop, so this looks back
// from the loop's end as far as a store or a barrier. Taking a lock does not count as a wait.
void mark_waits_for_blocks(Program& program, size_t end) {
  for (size_t i = end; i-- > 0;) {
    Op& op = program.ops[i];
    const bool signals = stores(op) || (op.form == Form::Atomic && !op.result_used);
    if (signals || op.flow == Flow::Barrier) return;
    op.waits_for_block =
        reads_a_flag(op) && op.space != Space::Shared && !op.compares && !op.overwrites;
    program.waits_for_blocks |= op.waits_for_block;
  }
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
    if (!program.debug) mark_waits_for_blocks(program, i);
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
    program.overwrites_atomically |= op.overwrites && !op.may_lock && op.space != Space::Shared;
    program.reads_flags |= op.strong && op.steers;
    const bool narrow = op.scope == Scope::Block && op.space != Space::Shared;
    program.has_racy_strong_pairs |=
        op.strong && (narrow || (op.is_volatile && op.form == Form::Store && !program.debug));
  }
}

}  // namespace warplab::sim
