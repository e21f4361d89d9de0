// The half of Decoder that turns operands into registers.

#include "simulator/decoder/lanewise.hpp"

#include "model/gpu/device_profile.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/machine/launch.hpp"

namespace warplab::sim {
namespace {

using Kind = ptx::Operand::Kind;

uint32_t narrow(uint64_t value) { return static_cast<uint32_t>(value); }
uint64_t zero_extend(uint32_t value) { return value; }
int64_t sign_extend(int32_t value) { return value; }
uint32_t invert(uint32_t value) { return ~value; }

template <class T>
void frame_address(Warp& warp, const Op& op) {
  warp.broadcast<T>(op.out[0], static_cast<T>(warp.frame_base() + op.offset));
}

template <class T>
void read_clock(Warp& warp, const Op& op) {
  warp.broadcast<T>(op.out[0], static_cast<T>(warp.read_clock()));
}

// The driver passes it in two halves. The mode is the shift to the one that is wanted.
void read_grid_barrier_address(Warp& warp, const Op& op) {
  Launch& launch = warp.block().launch();
  const uint64_t address = launch.shape().cooperative != 0 ? launch.device().grid_barrier : 0;
  warp.broadcast(op.out[0], narrow(address >> op.mode));
}

std::optional<Special> special_named(const std::string& name) {
  constexpr std::array<std::string_view, 22> kNames{
      "%tid.x",          "%tid.y",       "%tid.z",
      "%ntid.x",         "%ntid.y",      "%ntid.z",
      "%ctaid.x",        "%ctaid.y",     "%ctaid.z",
      "%nctaid.x",       "%nctaid.y",    "%nctaid.z",
      "%laneid",         "%warpid",      "%smid",
      "%lanemask_eq",    "%lanemask_lt", "%lanemask_le",
      "%lanemask_gt",    "%lanemask_ge", "%dynamic_smem_size",
      "%total_smem_size"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i] == name) return static_cast<Special>(i);
  }
  return std::nullopt;
}

std::optional<uint64_t> constant_named(const std::string& name) {
  if (name == "WARP_SZ") return kLanes;
  if (name == "%nwarpid") return h100_profile().spec.threads_per_multiprocessor / kLanes;
  if (name == "%nsmid") return h100_profile().spec.multiprocessors;
  if (name == "%reserved_smem_offset_1") return shared_address(kReservedSharedArray, 0);
  return std::nullopt;
}

}  // namespace

uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  const bool to_float = type.kind == Type::Kind::Float && type.bits >= 32;
  if (type.kind == Type::Kind::Predicate) return literal.value != 0 ? ~0U : 0;
  if (!to_float || literal.kind == (type.wide() ? Kind::Double : Kind::Float)) return literal.value;
  auto value = static_cast<double>(static_cast<int64_t>(literal.value));
  if (literal.kind == Kind::Float) value = bit_cast<float>(narrow(literal.value));
  if (literal.kind == Kind::Double) value = bit_cast<double>(literal.value);
  return type.wide() ? bit_cast<uint64_t>(value) : bit_cast<uint32_t>(static_cast<float>(value));
}

const ptx::Operand& Decoder::operand(size_t index) const {
  if (index >= operand_count()) throw UnsupportedCode{};
  return instruction_->operands[index];
}

std::vector<ptx::Operand> Decoder::elements(size_t index) const {
  const ptx::Operand& whole = operand(index);
  if (whole.kind != Kind::List && whole.kind != Kind::Pair) return {whole};
  if (whole.parts.empty()) throw UnsupportedCode{};
  return whole.parts;
}

Reg Decoder::resize(Reg reg, bool wide) {
  if (linker_.regs()[reg].wide == wide) return reg;
  const Reg resized = temporary(wide);
  emit(wide ? map<zero_extend> : map<narrow>, {resized}, {reg}, Unit::None, Spread::Moved,
       Form::Copy);
  return resized;
}

// The value of a name that is not one of the function's registers.
Reg Decoder::named_value(const ptx::Operand& operand, bool wide) {
  const std::string& name = operand.name;
  if (const Names::Stored* stored = names_.stored(name, instruction_->scope)) {
    if (stored->variable->space == "shared") {
      return constant(linker_.shared_address_of(*stored->variable) + operand.value, wide);
    }
    const uint64_t offset = stored->span.offset + operand.value;
    if (!stored->in_frame) return constant(kParameterAddress + offset, wide);
    const Reg reg = temporary(wide);
    emit(wide ? frame_address<uint64_t> : frame_address<uint32_t>, {reg}, {}).offset =
        static_cast<int64_t>(offset);
    return reg;
  }
  if (const auto symbol = linker_.symbol(module_, name))
    return constant(symbol->address + operand.value, wide);
  if (const auto special = special_named(name)) return resize(linker_.special(*special), wide);
  if (const auto value = constant_named(name)) return constant(*value, wide);
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer" ||
      name == "%globaltimer_lo") {
    const Reg reg = temporary(wide);
    emit(wide ? read_clock<uint64_t> : read_clock<uint32_t>, {reg}, {});
    return reg;
  }
  if (name == "%envreg1" || name == "%envreg2") {
    program().uses_grid_barrier = true;
    const Reg reg = temporary(false);
    emit(read_grid_barrier_address, {reg}, {}).mode = name == "%envreg1" ? 32 : 0;
    return resize(reg, wide);
  }
  throw UnsupportedCode{{Feature::Kind::SpecialRegister, name}};
}

Reg Decoder::in(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::List && operand.parts.size() == 1) return in(operand.parts[0], type);
  if (operand.kind > Kind::Double) throw UnsupportedCode{};
  if (operand.kind != Kind::Name) return constant(literal_bits(operand, type), type.wide());
  const std::optional<Reg> reg = names_.reg(operand.name, instruction_->scope);
  if (!reg) return named_value(operand, type.wide());
  if (operand.value != 0 || (operand.negated && type.kind != Type::Kind::Predicate))
    throw UnsupportedCode{};
  if (!operand.negated) return resize(*reg, type.wide());
  const Reg inverse = temporary(false);
  emit(map<invert>, {inverse}, {*reg});
  return inverse;
}

Reg Decoder::out(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::List && operand.parts.size() == 1) return out(operand.parts[0], type);
  if (operand.name == "_") return temporary(type.wide());
  const std::optional<Reg> reg = names_.reg(operand.name, instruction_->scope);
  if (!reg) throw UnsupportedCode{};
  if (linker_.regs()[*reg].wide == type.wide()) return *reg;
  const Reg result = temporary(type.wide());
  const Handler widen = type.is_signed() ? map<sign_extend> : map<zero_extend>;
  emit(type.wide() ? map<narrow> : widen, {*reg}, {result}, Unit::None, Spread::Moved, Form::Copy);
  epilogue_.push_back(ops_.back());
  ops_.pop_back();
  return result;
}

Decoder::Address Decoder::address(const ptx::Operand& operand, Space space) {
  if (operand.kind != Kind::Address || operand.parts.size() != 1) throw UnsupportedCode{};
  ptx::Operand base = operand.parts[0];
  const auto offset = static_cast<int64_t>(std::exchange(base.value, 0));
  if (base.kind == Kind::Integer) return {constant(0, true), offset, false};
  if (const std::optional<Reg> reg = names_.reg(base.name, instruction_->scope))
    return {*reg, offset, false};

  const Names::Stored* stored = names_.stored(base.name, instruction_->scope);
  if (stored != nullptr && stored->variable->space == "param") {
    return {kNoReg, stored->span.offset + offset, !stored->in_frame};
  }
  const auto symbol = linker_.symbol(module_, base.name);
  uint64_t window = 0;
  if (stored != nullptr) window = stored->in_frame ? kLocalWindow : kSharedWindow;
  if (stored == nullptr && symbol && symbol->space == Space::Shared) window = kSharedWindow;
  return {named_value(base, true),
          offset + static_cast<int64_t>(space == Space::Generic ? window : 0), false};
}

}  // namespace warplab::sim
