#include <algorithm>
#include <queue>
#include <unordered_set>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

// From the first op at which a register is live to the last.
struct Life {
  uint32_t begin = ~0U;
  uint32_t end = 0;
  bool read = false;
  Site first_use = 0;
  std::vector<int> read_first_in;  // blocks that read it before they write it
  std::unordered_set<int> written_in;

  void include(uint32_t op) {
    begin = std::min(begin, op);
    end = std::max(end, op);
  }
};

template <class OpRef, class Visit>
void for_inputs(OpRef& op, Visit visit) {
  if (op.guard != kNoReg) visit(op.guard);
  for (int i = 0; i < op.ins; ++i) visit(op.in[i]);
}

std::map<Reg, Life> local_lives(const std::vector<Op>& ops, const std::vector<BasicBlock>& blocks,
                                const std::vector<VirtualReg>& regs) {
  std::map<Reg, Life> lives;
  for (int b = 0; b < static_cast<int>(blocks.size()); ++b) {
    for (uint32_t i = blocks[b].begin; i < blocks[b].end; ++i) {
      const Op& op = ops[i];
      for_inputs(op, [&](Reg reg) {
        if (regs[reg].fixed()) return;
        Life& life = lives[reg];
        life.include(i);
        life.read = true;
        if (life.first_use == 0) life.first_use = op.site;
        if (life.written_in.count(b) == 0) life.read_first_in.push_back(b);
      });
      for (int k = 0; k < op.outs && op.invariants_from_here == 0; ++k) {
        lives[op.out[k]].include(i);
        if (op.guard == kNoReg || regs[op.out[k]].temporary) lives[op.out[k]].written_in.insert(b);
      }
    }
  }
  return lives;
}

// Follows each read back to the writes that can reach it. True if the function's start can.
bool extend(Life& life, const std::vector<BasicBlock>& blocks,
            const std::vector<std::vector<int>>& predecessors) {
  std::unordered_set<int> live_in;
  for (std::vector<int>& work = life.read_first_in; !work.empty();) {
    const int block = work.back();
    work.pop_back();
    if (!live_in.insert(block).second) continue;
    life.include(blocks[block].begin);
    for (const int earlier : predecessors[block]) {
      life.include(blocks[earlier].end - 1);
      if (life.written_in.count(earlier) == 0) work.push_back(earlier);
    }
  }
  return live_in.count(0) > 0;
}

Reg take_slots(Program& program, bool wide) {
  program.slot_count += wide ? 2 : 1;
  return program.slot_count - (wide ? 2 : 1);
}

// An op's outputs never share a slot with its other inputs, so handlers may write as they go.
void assign_slots(const std::map<Reg, Life>& lives, std::vector<VirtualReg>& regs,
                  Program& program) {
  std::vector<std::pair<uint32_t, Reg>> by_start;
  by_start.reserve(lives.size());
  for (const auto& [reg, life] : lives) by_start.emplace_back(life.begin, reg);
  std::sort(by_start.begin(), by_start.end());
  using Ending = std::pair<uint32_t, Reg>;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> in_use;
  std::array<std::vector<Reg>, 2> spare;  // narrow, wide
  for (const auto& [begin, reg] : by_start) {
    for (; !in_use.empty() && in_use.top().first < begin; in_use.pop()) {
      const VirtualReg& done = regs[in_use.top().second];
      spare[done.wide ? 1 : 0].push_back(done.slot);
    }
    std::vector<Reg>& pool = spare[regs[reg].wide ? 1 : 0];
    if (pool.empty()) pool.push_back(take_slots(program, regs[reg].wide));
    regs[reg].slot = pool.back();
    pool.pop_back();
    in_use.emplace(lives.at(reg).end, reg);
  }
}

Reg slot_of(VirtualReg& reg, Program& program) {
  if (reg.slot != kNoReg) return reg.slot;
  reg.slot = take_slots(program, reg.wide);
  if (reg.value) program.constants.push_back({reg.slot, reg.wide, *reg.value});
  if (reg.special) program.specials.emplace_back(reg.slot, *reg.special);
  return reg.slot;
}

}  // namespace

void allocate_registers(std::vector<Op>& ops, std::vector<VirtualReg>& regs, Routine& routine,
                        Program& program) {
  const std::vector<BasicBlock> blocks = find_blocks(ops);
  std::vector<std::vector<int>> predecessors(blocks.size());
  for (size_t b = 0; b < blocks.size(); ++b) {
    for (const int next : blocks[b].successors) predecessors[next].push_back(static_cast<int>(b));
  }
  std::map<Reg, Life> lives = local_lives(ops, blocks, regs);
  std::vector<Reg> unset;
  for (auto& [reg, life] : lives) {
    if (extend(life, blocks, predecessors)) unset.push_back(reg);
  }

  routine.slots.offset = program.slot_count;
  assign_slots(lives, regs, program);
  routine.slots.size = program.slot_count - routine.slots.offset;
  routine.wide_slots.resize(routine.slots.size);
  for (const auto& [reg, life] : lives)
    routine.wide_slots[regs[reg].slot - routine.slots.offset] = regs[reg].wide;
  for (const Reg reg : unset) {
    routine.unset.push_back({regs[reg].slot, regs[reg].wide, lives[reg].first_use});
  }

  for (Op& op : ops) {
    op.result_used = op.outs > 0 && lives[op.out[0]].read;
    for (int i = 0; i < op.ins; ++i) op.wide_ins |= regs[op.in[i]].wide ? lane_bit(i) : 0;
    for (int i = 0; i < op.outs; ++i) {
      op.wide_outs |= regs[op.out[i]].wide ? lane_bit(i) : 0;
      op.out[i] = slot_of(regs[op.out[i]], program);
    }
    for_inputs(op, [&](Reg& reg) { reg = slot_of(regs[reg], program); });
  }
}

}  // namespace warplab::sim
