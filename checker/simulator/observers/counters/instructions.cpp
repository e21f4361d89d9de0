// Machine instructions, as estimated from the PTX that ran.
#include <cmath>
#include "simulator/observers/counters/counter_table.hpp"

namespace warplab::sim {
namespace {

void count_op(const Op& op, const OpCount& op_count, Counters& counters) {
  // In an unrolled loop, counting and branching are done once for several turns.
  const int share = op.unit == Unit::Logic || op.unit == Unit::Control ? op.unrolled : 1;
  const double count = std::ceil(static_cast<double>(op_count.warps * op.weight) / share);
  counters.instructions += count;
  if (count > 0)
    counters.active_lanes += std::round(count * static_cast<double>(op_count.lanes) /
                                        static_cast<double>(op_count.warps));
  if (op.unit == Unit::Logic) counters.logic_instructions += count;
  if (op.unit == Unit::Multiply && !op.divides) counters.multiply_instructions += count;
  if (op.unit == Unit::Float) counters.float_instructions += count;
  if (op.unit == Unit::Double) counters.double_instructions += count;
  if (op.unit == Unit::Special)
    (op.doubles ? counters.double_conversions : counters.special_instructions) += count;
  if (op.unit == Unit::Multiply && op.on_data && !op.divides) counters.data_multiplies += count;
  if (op.unit == Unit::Tensor) counters.tensor_products += count;
  if (op.divides) counters.division_instructions += count;
  if (op.flow == Flow::Branch) counters.branches += static_cast<double>(op_count.warps);
  if (op.flow == Flow::Barrier) counters.barriers += count;
  if (op.form == Form::Shuffle) counters.shuffles += count;
}

}  // namespace

void count_instructions(const Program& program, const std::vector<OpCount>& op_counts,
                        CounterTable& table) {
  const auto is_barrier = [](const Op& op) { return op.flow == Flow::Barrier; };
  const auto first_barrier = std::find_if(program.ops.begin(), program.ops.end(), is_barrier);
  const size_t staging_end =
      first_barrier == program.ops.end() ? 0 : first_barrier - program.ops.begin() + 1;
  Site site = program.kernel_site;
  for (size_t i = 0; i < program.ops.size(); ++i) {
    const Op& op = program.ops[i];
    if (op.site != 0) site = op.site;
    if (op.unit == Unit::None) continue;
    Counters& counters = table.lines[site].counters;
    count_op(op, op_counts[i], counters);
    if (i < staging_end)
      counters.staging_instructions += static_cast<double>(op_counts[i].warps * op.weight);
  }
  // Every warp sets up its stack and its access to memory, and reads its indices.
  Op prologue;
  prologue.weight = static_cast<uint8_t>(2 + program.specials.size());
  count_op(prologue, op_counts[0], table.lines[program.kernel_site].counters);
}

}  // namespace warplab::sim
