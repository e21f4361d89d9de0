#include "simulator/passes/link_kernel.hpp"

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

void append_routine(Linker& linker, Routine& routine, std::vector<Op> ops) {
  Program& program = linker.program();
  if (!program.debug) fuse_multiply_adds(ops, linker);
  order_blocks(ops);
  if (!program.debug) {
    merge_shared_accesses(ops, linker.regs());
    fold_costs(ops, linker.regs());
  }
  linker.program().is_steered_by_memory |= is_steered_by_memory(ops);
  note_uniform_addresses(ops, linker.regs());
  note_steering_loads(ops);
  note_index_sources(ops);
  if (!program.debug && program.ops.empty()) hoist_invariants(ops, linker.regs());
  allocate_registers(ops, linker.regs(), routine, program);
  routine.entry = static_cast<uint32_t>(program.ops.size());
  for (Op& op : ops) {
    if (op.flow == Flow::Branch) op.target += routine.entry;
    program.ops.push_back(op);
  }
}

}  // namespace

Program link_kernel(const Library& library, const LoadedModule& module, const ptx::Function& kernel,
                    Decoder::InstructionSet instruction_set) {
  Program program;
  program.name = readable_name(kernel.name);
  program.debug = module.syntax.debug;
  program.max_threads = kernel.max_threads;

  Linker linker(library, program, module, kernel);
  program.routines.resize(linker.functions().size());
  for (size_t i = 0; i < linker.functions().size(); ++i) {
    const auto [home, function] = linker.functions()[i];
    Routine& routine = program.routines[i];
    routine.name = readable_name(function->name);
    routine.address = home->addresses.at(function->name);
    for (const ptx::Variable& variable : function->variables)
      routine.local_bytes += variable.space == "local" ? variable.size : 0;
    append_routine(linker, routine,
                   Decoder(linker, *home, *function, routine).decode(instruction_set));
  }
  for (const ptx::Instruction& instruction : kernel.instructions) {
    if (program.kernel_site == 0) program.kernel_site = linker.site(module, instruction.place);
  }
  classify_synchronization(program);
  return program;
}

}  // namespace warplab::sim
