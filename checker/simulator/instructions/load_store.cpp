#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

template <class T>
T element_at(const uint8_t* bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

template <class T, int Count>
void load(Warp& warp, const Op& op) {
  Payload payload;
  read_memory(warp, request_of(warp, op, AccessType::Read), payload);
  for (int k = 0; k < Count; ++k) {
    PerLane<Word<T>> values;
    for (int lane = 0; lane < kLanes; ++lane)
      values[lane] = to_word(element_at<T>(payload.bytes.data(), lane * Count + k));
    warp.write(op.out[k], values);
    if (payload.tainted != 0 || warp.garbage().any())
      warp.garbage().load(op.out[k], payload, k * sizeof(T), sizeof(T), std::is_signed_v<T>);
  }
}

template <class T>
void load_parameter(Warp& warp, const Op& op) {
  const uint8_t* bytes = warp.block().launch().parameters().data + op.offset;
  for (int k = 0; k < op.outs; ++k) warp.broadcast(op.out[k], to_word(element_at<T>(bytes, k)));
}

template <class T, int Count>
void store(Warp& warp, const Op& op) {
  Payload payload;
  for (int k = 0; k < Count; ++k) {
    const Word<T>* words = warp.lanes<Word<T>>(op.in[k + 1]);
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto value = static_cast<T>(words[lane]);
      std::memcpy(&payload.bytes[(lane * Count + k) * sizeof value], &value, sizeof value);
    }
    if (warp.garbage().any()) warp.garbage().store(op.in[k + 1], payload, k * sizeof(T), sizeof(T));
  }
  write_memory(warp, request_of(warp, op, AccessType::Write), payload);
}

template <class T>
Handler handler_for(Form form, size_t count) {
  using Bits = std::make_unsigned_t<T>;
  constexpr int kMost = sizeof(T) == 8 ? 2 : 4;
  const std::array<Handler, 3> loads{load<T, 1>, load<T, 2>, load<T, kMost>};
  const std::array<Handler, 3> stores{store<Bits, 1>, store<Bits, 2>, store<Bits, kMost>};
  if (form == Form::Parameter) return load_parameter<T>;
  return (form == Form::Load ? loads : stores)[count / 2];
}

Handler handler_for(Form form, Type type, size_t count) {
  const Type stored{type.is_signed() && type.bits < 32 ? Type::Kind::Signed : Type::Kind::Unsigned,
                    static_cast<uint8_t>(8 * type.size())};
  return by_integer_type(stored,
                         [&](auto zero) { return handler_for<decltype(zero)>(form, count); });
}

template <Form Which>
void access(Decoder& d) {
  constexpr bool kLoads = Which == Form::Load;
  const bool is_volatile = d.take("volatile") || d.take("mmio");
  const Consistency consistency = take_consistency(d);
  const Space space = take_space(d);
  const bool read_only = d.has("nc") || space == Space::Constant;
  ignore_cache_hints(d);
  const size_t count = take_vector_length(d);
  const Type type = d.take_type();
  const int size = type.size() * static_cast<int>(count);
  const Decoder::Address address = d.address(d.operand(kLoads ? 1 : 0), space);
  std::vector<Reg> regs;
  for (const ptx::Operand& element : d.elements(kLoads ? 0 : 1)) {
    if (kLoads) {
      regs.push_back(d.out(element, type));
    } else {
      regs.push_back(element.name == "_" ? d.constant(0, type.wide()) : d.in(element, type));
    }
  }
  if (regs.size() != count) throw UnsupportedCode{};

  if (kLoads && address.kernel_parameter) {
    if (address.offset < 0 || address.offset + size > d.program().parameter_size)
      throw UnsupportedCode{};
    Op& op = d.emit(handler_for(Form::Parameter, type, count), regs, {}, Unit::None, Spread::All,
                    Form::Parameter);
    op.offset = address.offset;
    return;
  }
  const std::vector<Reg> none;
  Op& op = emit_access(d, handler_for(Which, type, count), Which, space, address, size, consistency,
                       kLoads ? regs : none, kLoads ? none : regs);
  op.element_size = static_cast<uint8_t>(type.size());
  op.is_volatile = is_volatile;
  op.read_only = read_only;
  op.signed_byte = kLoads && type.is_signed() && type.bits == 8;
}

// These move data between caches, which no program can see.
void hint(Decoder& d) { d.ignore_starting_with({""}); }

void create_policy(Decoder& d) {
  hint(d);
  d.emit(sized<Same>(kU64), {d.out(0, d.take_type())}, {d.constant(0, true)});
}

}  // namespace

Family load_store_family() {
  return {{"ld", access<Form::Load>},
          {"ldu", access<Form::Load>},
          {"st", access<Form::Store>},
          {"prefetch", hint},
          {"prefetchu", hint},
          {"applypriority", hint},
          {"createpolicy", create_policy}};
}

}  // namespace warplab::sim
