// What the decoders of one program's functions share.
#pragma once

#include <map>
#include <optional>

#include "simulator/program/library.hpp"

namespace warplab::sim {

struct VirtualReg {
  bool wide = false;
  bool temporary = false;  // lives within one instruction, so a guarded write still ends its past
  std::optional<uint64_t> value;
  std::optional<Special> special;
  bool invariant = false;  // see passes/hoist_invariants.cpp
  Reg slot = kNoReg;

  // Such a register has a slot to itself, which no op writes once a block has started.
  bool fixed() const { return value || special || invariant; }
};

class Linker {
 public:
  using Functions = std::vector<std::pair<const LoadedModule*, const ptx::Function*>>;

  // Finds the functions that the kernel can reach, and lays out their shared memory.
  Linker(const Library& library, Program& program, const LoadedModule& module,
         const ptx::Function& kernel);

  Program& program() { return program_; }
  // The kernel comes first.
  const Functions& functions() const { return functions_; }
  std::vector<VirtualReg>& regs() { return regs_; }

  Reg new_reg(bool wide, bool temporary);
  Reg constant(uint64_t value, bool wide);
  Reg special(Special which);

  // An index into Program::routines, or -1 if the function has no body.
  int routine(const LoadedModule& home, const std::string& name) const;

  struct Symbol {
    uint64_t address;
    Space space;
  };
  std::optional<Symbol> symbol(const LoadedModule& home, const std::string& name) const;
  uint32_t shared_address_of(const ptx::Variable& variable) const {
    return shared_addresses_.at(&variable);
  }

  // The innermost line that is the user's own, through any inlining.
  Site site(const LoadedModule& module, int place);

 private:
  std::vector<const ptx::Variable*> find_reachable();
  void lay_out_shared(const std::vector<const ptx::Variable*>& variables);

  const Library& library_;
  Program& program_;
  std::vector<VirtualReg> regs_;
  std::map<std::pair<uint64_t, bool>, Reg> constants_;
  std::map<Special, Reg> specials_;
  Functions functions_;
  std::map<const ptx::Variable*, uint32_t> shared_addresses_;
  std::map<std::pair<const LoadedModule*, int>, std::string> user_files_;  // "" if not the user's
  std::map<std::pair<std::string, int>, Site> sites_;
};

}  // namespace warplab::sim
