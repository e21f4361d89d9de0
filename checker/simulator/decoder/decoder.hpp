// Turns one function's instructions into ops. The files of instructions/ use it to read the
// instruction at hand and to emit what runs it.
#pragma once

#include <initializer_list>

#include "simulator/decoder/names.hpp"
#include "simulator/program/type.hpp"

namespace warplab::sim {

// Thrown while decoding something that the simulator does not support.
struct UnsupportedCode {
  Feature feature;  // by default, the instruction itself
};

// The bits of a literal, as a value of that type.
uint64_t literal_bits(const ptx::Operand& literal, Type type);

class Decoder {
 public:
  Decoder(Linker& linker, const LoadedModule& module, const ptx::Function& function,
          Routine& routine);

  // Reads the decoder's current instruction and emits its ops, or throws UnsupportedCode.
  using InstructionSet = void (*)(Decoder&);
  std::vector<Op> decode(InstructionSet instruction_set);

  // The instruction. A modifier or a type that nothing takes makes it unsupported, so that none
  // is ever ignored.
  std::string_view name() const { return name_; }
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  // The index of the one that is present, or -1.
  int take_one_of(std::initializer_list<std::string_view> modifiers);
  // For hints that change no result.
  void ignore_starting_with(std::initializer_list<std::string_view> prefixes);
  bool has_type() const { return next_type_ < types_.size(); }
  Type peek_type() const;
  Type take_type();

  size_t operand_count() const { return instruction_->operands.size(); }
  const ptx::Operand& operand(size_t index) const;
  // The elements of a vector or pair; a lone operand is a list of one.
  std::vector<ptx::Operand> elements(size_t index) const;

  Reg in(const ptx::Operand& operand, Type type);
  Reg in(size_t index, Type type) { return in(operand(index), type); }
  Reg out(const ptx::Operand& operand, Type type);
  Reg out(size_t index, Type type) { return out(operand(index), type); }
  Reg temporary(bool wide) { return linker_.new_reg(wide, true); }
  Reg constant(uint64_t value, bool wide = false) { return linker_.constant(value, wide); }
  Reg carry_flag();

  struct Address {
    Reg base;  // kNoReg where the offset is in the frame or in the kernel's parameters
    int64_t offset;
    bool kernel_parameter;
  };
  Address address(const ptx::Operand& operand, Space space);

  // The first op that an instruction emits with a unit stands for it in the counters.
  Op& emit(Handler run, const std::vector<Reg>& outs, const std::vector<Reg>& ins,
           Unit unit = Unit::None, Spread spread = Spread::All, Form form = Form::Other);

  const ptx::Label& label(const std::string& name) const;
  Span call_parameter(const ptx::Operand& operand) const;
  int routine(const std::string& name) const { return linker_.routine(module_, name); }
  bool is_register(const std::string& name) {
    return names_.reg(name, instruction_->scope).has_value();
  }
  bool is_predicate(const ptx::Operand& operand);
  bool guarded() const { return pattern_.guard != kNoReg; }
  bool in_kernel() const { return function_.is_kernel; }
  Program& program() { return linker_.program(); }

 private:
  void begin(const ptx::Instruction& instruction);
  void decode_one(const ptx::Instruction& instruction, InstructionSet instruction_set);
  Reg named_value(const ptx::Operand& operand, bool wide);
  Reg resize(Reg reg, bool wide);

  Linker& linker_;
  const LoadedModule& module_;
  const ptx::Function& function_;
  Names names_;
  std::vector<Op> ops_;
  Reg carry_ = kNoReg;

  const ptx::Instruction* instruction_ = nullptr;
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<Type> types_;
  size_t next_type_ = 0;
  Op pattern_;                // has the instruction's guard and site
  std::vector<Op> epilogue_;  // fits results into registers of another width
};

}  // namespace warplab::sim
