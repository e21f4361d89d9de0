// Follows loaded values to the branches and addresses that depend on them.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {

namespace {

bool reads_memory(const Op& op) { return op.form == Form::Load || op.form == Form::Atomic; }

}  // namespace

void note_uniform_addresses(std::vector<Op>& ops, const std::vector<VirtualReg>& regs) {
  std::unordered_set<Reg> varying;
  const auto varies = [&](Reg reg) {
    const std::optional<Special> special = regs[reg].special;
    return varying.count(reg) > 0 ||
           (special && (*special <= Special::ThreadZ || *special >= Special::Lane));
  };
  for (Op& op : ops) {
    op.uniform_address = op.ins > 0 && !varies(op.in[0]);
    if (op.form == Form::Atomic || op.in_frame ||
        std::any_of(op.in.begin(), op.in.begin() + op.ins, varies))
      varying.insert(op.out.begin(), op.out.begin() + op.outs);
  }
}

void note_steering_loads(std::vector<Op>& ops) {
  std::unordered_set<Reg> steering;
  const auto steers = [&](Reg reg) { return steering.count(reg) > 0; };
  for (size_t known = ~size_t{0}; known != steering.size();) {
    known = steering.size();
    for (auto op = ops.rbegin(); op != ops.rend(); ++op) {
      if (op->guard != kNoReg) steering.insert(op->guard);
      const bool needed = std::any_of(op->out.begin(), op->out.begin() + op->outs, steers);
      op->steers = needed && reads_memory(*op);
      // What goes into a frame is passed to another function, which may branch on it.
      if (op->form == Form::Store && op->in_frame)
        steering.insert(op->in.begin() + 1, op->in.begin() + op->ins);
      if (needed && !reads_memory(*op)) steering.insert(op->in.begin(), op->in.begin() + op->ins);
    }
  }
}

// One pass is enough for advice, since blocks are in order.
void note_index_sources(std::vector<Op>& ops) {
  std::unordered_map<Reg, IndexSource> sources;
  for (Op& op : ops) {
    IndexSource source = IndexSource::Arithmetic;
    for (int i = 0; i < op.ins; ++i) source = std::max(source, sources[op.in[i]]);
    if (op.ins > 0) op.index_source = sources[op.in[0]];
    if (reads_memory(op)) {
      // A load of 64 bits is nearly always of a pointer, and one from a frame of an argument.
      const bool is_data = !op.in_frame && op.element_size < 8 && op.space != Space::Constant;
      source = is_data ? IndexSource::Memory : IndexSource::Arithmetic;
    }
    if (op.signed_byte) source = IndexSource::SignedByte;
    for (int k = 0; k < op.outs; ++k) sources[op.out[k]] = source;
  }
}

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
