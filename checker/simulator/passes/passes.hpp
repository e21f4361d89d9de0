// What happens to a function's ops between decoding and running, in this order.
#pragma once

#include <vector>

#include "simulator/decoder/linker.hpp"

namespace warplab::sim {

// Does as the assembler does: a multiply whose every use is an add or a subtract is fused into
// them, where neither names a rounding mode. Results differ in the last bit otherwise.
void fuse_multiply_adds(std::vector<Op>& ops, Linker& linker);

// Puts basic blocks in an order in which every branch goes forward, but for one at the end of each
// loop. Lanes then meet again where they should if the one that is furthest behind always runs.
void order_blocks(std::vector<Op>& ops);

// These two change only what is counted. The assembler merges neighbouring shared accesses that it
// can prove are aligned, and makes one instruction of some pairs.
void merge_shared_accesses(std::vector<Op>& ops, const std::vector<VirtualReg>& regs);
void fold_costs(std::vector<Op>& ops, const std::vector<VirtualReg>& regs);

// Whether a loaded value may reach an address or a branch. It errs on the side of yes.
bool is_steered_by_memory(const std::vector<Op>& ops);

// These set Op::uniform_address, Op::steers and Op::index_source.
void note_uniform_addresses(std::vector<Op>& ops, const std::vector<VirtualReg>& regs);
void note_steering_loads(std::vector<Op>& ops);
void note_index_sources(std::vector<Op>& ops);

void hoist_invariants(std::vector<Op>& ops, std::vector<VirtualReg>& regs);

// Packs PTX's thousands of registers into a few slots, which then stay in the host's cache.
void allocate_registers(std::vector<Op>& ops, std::vector<VirtualReg>& regs, Routine& routine,
                        Program& program);

// A volatile load that decides a branch reads a flag, if the program has fences or loops that wait.
// Any other volatile load is ordinary data, and its races are reported.
void classify_synchronization(Program& program);

struct BasicBlock {
  uint32_t begin;
  uint32_t end;
  std::vector<int> successors;
};

std::vector<BasicBlock> find_blocks(const std::vector<Op>& ops);

inline bool falls_through(const Op& op) {
  return op.guard != kNoReg ||
         (op.flow != Flow::Branch && op.flow != Flow::Return && op.flow != Flow::Exit);
}

}  // namespace warplab::sim
