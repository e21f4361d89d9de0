// Finds one PTX function's scopes and variables in its DWARF entry, and the instructions that each
// of them covers.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "simulator/ptx/syntax.hpp"
#include "simulator/trace/debug_tables.hpp"

namespace warplab::sim {

// The lines of the user's own files, by their numbers in a PTX module.
using UserFiles = std::map<int, std::vector<std::string>>;

// The text of an instruction's line, or null if the line is not one of the user's.
const std::string* user_line_of(const ptx::Instruction& instruction, const ptx::Module& module,
                                const UserFiles& files);

struct InstructionRange {
  size_t begin = 0;
  size_t end = 0;

  bool holds(size_t instruction) const { return instruction >= begin && instruction < end; }
};

// Where a variable is, within a range of instructions.
struct VariableHome {
  int variable = 0;
  int scope = 0;
  dwarf::Location location;
  InstructionRange range;

  bool is_listed() const { return !location.begin.empty(); }  // as one of several homes
};

struct FunctionVariables {
  std::map<int, InstructionRange> scopes;  // a scope has a higher number than those around it
  std::vector<VariableHome> homes;

  // The innermost scope of an instruction, or -1.
  int scope_at(size_t instruction) const;
};

// Adds the scopes and variables to `tables`.
FunctionVariables find_variables(const dwarf::Entry& entry, const ptx::Function& function,
                                 const ptx::Module& module, const UserFiles& files,
                                 DebugTables& tables);

}  // namespace warplab::sim
