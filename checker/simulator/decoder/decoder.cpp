#include "simulator/decoder/decoder.hpp"

#include <algorithm>

#include "simulator/machine/block.hpp"

namespace warplab::sim {

namespace {

void stop_as_unsupported(Warp& warp, const Op& op) {
  throw Fault{Fault::Unsupported, warp.site_of(op), warp.block().program().unsupported[op.target]};
}

}  // namespace

Decoder::Decoder(Linker& linker, const LoadedModule& module, const ptx::Function& function,
                 Routine& routine)
    : linker_(linker), module_(module), function_(function), names_(linker, function, routine) {}

std::vector<Op> Decoder::decode(InstructionSet instruction_set) {
  std::vector<uint32_t> starts;
  for (const ptx::Instruction& instruction : function_.instructions) {
    starts.push_back(static_cast<uint32_t>(ops_.size()));
    decode_one(instruction, instruction_set);
  }
  starts.push_back(static_cast<uint32_t>(ops_.size()));
  ops_.emplace_back().flow = function_.is_kernel ? Flow::Exit : Flow::Return;
  for (Op& op : ops_) {
    if (op.flow == Flow::Branch) op.target = starts[op.target];
  }
  return std::move(ops_);
}

void Decoder::begin(const ptx::Instruction& instruction) {
  instruction_ = &instruction;
  modifiers_.clear();
  types_.clear();
  epilogue_.clear();
  next_type_ = 0;
  std::string_view rest = instruction.opcode;
  name_ = rest.substr(0, rest.find('.'));
  for (rest.remove_prefix(name_.size()); !rest.empty();) {
    const std::string_view word = rest.substr(1, rest.find('.', 1) - 1);
    rest.remove_prefix(word.size() + 1);
    if (const std::optional<Type> type = Type::named(word)) {
      types_.push_back(*type);
    } else {
      modifiers_.push_back(word);
    }
  }
  pattern_ = Op();
  pattern_.site = linker_.site(module_, instruction.place);
  pattern_.guard_negated = instruction.guard_negated;
  if (!instruction.guard.empty())
    pattern_.guard = in({ptx::Operand::Kind::Name, instruction.guard}, kPredicate);
}

void Decoder::decode_one(const ptx::Instruction& instruction, InstructionSet instruction_set) {
  const size_t first = ops_.size();
  try {
    begin(instruction);
    if (function_.uses_clusters) throw UnsupportedCode{{Feature::Kind::Clusters}};
    instruction_set(*this);
    if (!modifiers_.empty() || has_type()) throw UnsupportedCode{};
    ops_.insert(ops_.end(), epilogue_.begin(), epilogue_.end());
  } catch (const UnsupportedCode& code) {
    ops_.resize(first);
    emit(stop_as_unsupported, {}, {}).target = static_cast<uint32_t>(program().unsupported.size());
    Feature& feature = program().unsupported.emplace_back(code.feature);
    if (feature.kind == Feature::Kind::Instruction) feature.name = instruction.opcode;
  }
}

bool Decoder::has(std::string_view modifier) const {
  return std::find(modifiers_.begin(), modifiers_.end(), modifier) != modifiers_.end();
}

bool Decoder::is_predicate(const ptx::Operand& operand) {
  const std::optional<Reg> reg = names_.reg(operand.name, instruction_->scope);
  return reg && names_.is_predicate(*reg);
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  for (size_t i = 0; i < modifiers.size(); ++i) {
    if (take(modifiers.begin()[i])) return static_cast<int>(i);
  }
  return -1;
}

void Decoder::ignore_starting_with(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    const auto matches = [&](std::string_view word) {
      return word.substr(0, prefix.size()) == prefix;
    };
    modifiers_.erase(std::remove_if(modifiers_.begin(), modifiers_.end(), matches),
                     modifiers_.end());
  }
}

Type Decoder::peek_type() const {
  if (!has_type()) throw UnsupportedCode{};
  return types_[next_type_];
}

Type Decoder::take_type() {
  const Type type = peek_type();
  ++next_type_;
  return type;
}

Op& Decoder::emit(Handler run, const std::vector<Reg>& outs, const std::vector<Reg>& ins, Unit unit,
                  Spread spread, Form form) {
  Op op = pattern_;
  if (outs.size() > op.out.size() || ins.size() > op.in.size()) throw UnsupportedCode{};
  op.run = run;
  std::copy(outs.begin(), outs.end(), op.out.begin());
  std::copy(ins.begin(), ins.end(), op.in.begin());
  op.outs = static_cast<uint8_t>(outs.size());
  op.ins = static_cast<uint8_t>(ins.size());
  op.unit = unit;
  op.spread = spread;
  op.form = form;
  return ops_.emplace_back(op);
}

Reg Decoder::carry_flag() {
  if (carry_ == kNoReg) carry_ = linker_.new_reg(/*wide=*/false, /*temporary=*/false);
  return carry_;
}

const ptx::Label& Decoder::label(const std::string& name) const {
  const ptx::Label* found = names_.label(name, instruction_->scope);
  if (found == nullptr) throw UnsupportedCode{};
  return *found;
}

Span Decoder::call_parameter(const ptx::Operand& operand) const {
  const Names::Stored* stored = names_.stored(operand.name, instruction_->scope);
  if (stored == nullptr || !stored->in_frame)
    throw UnsupportedCode{{Feature::Kind::CallWithRegisters}};
  return stored->span;
}

}  // namespace warplab::sim
