// The loads and stores of registers that ptxas has spilled to local memory. They are not in the
// PTX, so they are estimated from how many there are, and from which loops are short of registers.
#include <cmath>
#include <map>
#include <set>

#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

struct LoopValues {
  std::set<Reg> used;
  std::set<Reg> carried;  // from one iteration to the next, or from before the loop
  std::set<Reg> written;
  Site busiest_site = 0;
};

LoopValues values_in(const Program& program, size_t first, size_t last) {
  const Span own = program.routines[0].slots;
  LoopValues values;
  std::map<Site, int> ops_at;
  const auto note = [&](Reg reg, bool wide, bool reads) {
    for (Reg slot = reg; slot <= reg + (wide ? 1 : 0) && slot - own.offset < own.size; ++slot) {
      if (values.used.insert(slot).second && reads) values.carried.insert(slot);
      if (!reads && values.carried.count(slot) > 0) values.written.insert(slot);
    }
  };
  for (size_t i = first; i <= last; ++i) {
    const Op& op = program.ops[i];
    for (int k = 0; k < op.ins; ++k) note(op.in[k], has_lane(op.wide_ins, k), true);
    for (int k = 0; k < op.outs; ++k) note(op.out[k], has_lane(op.wide_outs, k), false);
    if (op.site != 0 && ++ops_at[op.site] > ops_at[values.busiest_site])
      values.busiest_site = op.site;
  }
  return values;
}

}  // namespace

int spilled_bytes(const Program& program, const ptx::Resources& resources) {
  const Routine& kernel = program.routines[0];
  // A frame may also be there only for calls.
  const bool has_room = program.routines.size() > 1 && kernel.slots.size < resources.registers;
  if (has_room || resources.local_bytes <= round_up(kernel.local_bytes, 8)) return 0;
  return static_cast<int>(resources.local_bytes - kernel.local_bytes);
}

void count_spills(const Program& program, const ptx::Resources& resources,
                  const std::vector<OpCount>& op_counts, CounterTable& table) {
  constexpr size_t kWorkingRegisters = 8;
  const double words = spilled_bytes(program, resources) / 4.0;
  if (words == 0) return;
  const auto add = [&](Site site, uint64_t times, double loads, double stores) {
    Counters& counters = table.lines[site != 0 ? site : program.kernel_site].counters;
    counters.spill_loads += std::round(static_cast<double>(times) * loads);
    counters.spill_stores += std::round(static_cast<double>(times) * stores);
  };
  add(program.kernel_site, op_counts[0].warps, words, words);
  const size_t end = program.routines.size() > 1 ? program.routines[1].entry : program.ops.size();
  for (size_t i = 0; i < end; ++i) {
    const Op& op = program.ops[i];
    if (op.flow != Flow::Branch || op.target > i) continue;
    const LoopValues values = values_in(program, op.target, i);
    if (values.used.size() + kWorkingRegisters <= resources.registers || values.carried.empty())
      continue;
    const auto carried = static_cast<double>(values.carried.size());
    const double spilled = std::min(words, carried);
    add(values.busiest_site, op_counts[op.target].warps, spilled,
        spilled * static_cast<double>(values.written.size()) / carried);
  }
}

}  // namespace warplab::sim
