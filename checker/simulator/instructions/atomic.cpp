// Atomics and fences.
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/instructions/float_mode.hpp"

namespace warplab::sim {
namespace {

enum class Update : uint8_t {
  Add,
  Xor,
  Increment,
  Decrement,
  Exchange,
  And,
  Or,
  Least,
  Greatest,
  CompareAndSwap
};

struct AtomicMode {
  Type type;
  Update update;
};

uint64_t updated_float(const AtomicMode& mode, uint64_t old, uint64_t value, bool shared) {
  FloatMode arithmetic{mode.type, Arithmetic::Add};
  if (mode.update != Update::Add)
    arithmetic.arithmetic = mode.update == Update::Least ? Arithmetic::Least : Arithmetic::Greatest;
  // The adder at the L2 cache has no subnormal floats.
  if (mode.type.bits == 32 && !shared) arithmetic.flags = FloatMode::Flushes;
  return float_result(arithmetic, {old, value});
}

uint64_t updated(const AtomicMode& mode, uint64_t old_bits, uint64_t value_bits,
                 uint64_t replacement, bool shared) {
  if (mode.type.is_float()) return updated_float(mode, old_bits, value_bits, shared);
  const Exact old = exact(old_bits, mode.type);
  const Exact value = exact(value_bits, mode.type);
  switch (mode.update) {
    case Update::Add:
      return old + value;
    case Update::Xor:
      return old ^ value;
    case Update::Increment:
      return old >= value ? 0 : old + 1;
    case Update::Decrement:
      return old == 0 || old > value ? value : old - 1;
    case Update::Exchange:
      return value;
    case Update::And:
      return old & value;
    case Update::Or:
      return old | value;
    case Update::Least:
      return std::min(old, value);
    case Update::Greatest:
      return std::max(old, value);
    default:
      return old == value ? replacement : old_bits;
  }
}

// `change` gets a lane's old value and the lane, and gives the new value.
template <class T, class Change>
void update_each_lane(const Access& access, Payload& old, Change change) {
  uint8_t* const data = access.region.data + access.first_offset();
  for_lanes(access.lanes, [&](int lane) {
    T& cell = *reinterpret_cast<T*>(data + access.pattern.distance[lane]);
    std::memcpy(old.of(lane, sizeof cell), &cell, sizeof cell);
    cell = static_cast<T>(change(cell, lane));
  });
}

template <class T>
void update_lanes(Warp& warp, const Access& access, Payload& old) {
  const Op& op = *access.request.op;
  const auto mode = mode_of<AtomicMode>(op);
  const bool shared = access.region.kind == Region::Kind::Shared;
  const Word<T>* values = warp.lanes<Word<T>>(op.in[1]);
  if (mode.update == Update::Add && !mode.type.is_float()) {
    update_each_lane<T>(access, old, [&](T value, int lane) { return value + values[lane]; });
    return;
  }
  update_each_lane<T>(access, old, [&](T value, int lane) {
    return updated(mode, value, values[lane], warp.input(op, op.ins - 1, lane), shared);
  });
}

void run_atomic(Warp& warp, const Op& op) {
  const auto mode = mode_of<AtomicMode>(op);
  for (int i = 1; i < op.ins; ++i)
    warp.garbage().check_use(op, op.in[i], warp.active(), GarbageUse::Atomic);
  constexpr std::array<UpdateLanes, 3> kBySize{update_lanes<uint16_t>, update_lanes<uint32_t>,
                                               update_lanes<uint64_t>};
  Payload old;
  update_memory(warp, request_of(warp, op, AccessType::Atomic), old, kBySize.at(op.size / 4));
  if (!op.result_used) return;
  for_lanes(warp.active(), [&](int lane) {
    uint64_t value = 0;
    std::memcpy(&value, old.of(lane, op.size), op.size);
    warp.set(op.out[0], mode.type.wide(), lane, value);
  });
  warp.garbage().load(op.out[0], old, 0, op.size, false);
}

// Each element of a vector is atomic by itself.
void atomic(Decoder& d) {
  const size_t first = d.name() == "atom" ? 1 : 0;  // the operand that is the address
  Consistency consistency = take_consistency(d);
  consistency.strong = true;
  const Space space = take_space(d);
  const int update =
      d.take_one_of({"add", "xor", "inc", "dec", "exch", "and", "or", "min", "max", "cas"});
  d.take("noftz");
  ignore_cache_hints(d);
  const size_t count = take_vector_length(d);
  const AtomicMode mode{d.take_type(), static_cast<Update>(update)};
  if (update < 0 || mode.type.size() < 2 || d.elements(first + 1).size() != count ||
      (first > 0 && d.elements(0).size() != count))
    throw UnsupportedCode{};
  Decoder::Address address = d.address(d.operand(first), space);
  for (size_t k = 0; k < count; ++k, address.offset += mode.type.size()) {
    std::vector<Reg> ins{d.in(d.elements(first + 1)[k], mode.type)};
    if (mode.update == Update::CompareAndSwap) ins.push_back(d.in(first + 2, mode.type));
    std::vector<Reg> outs;
    if (first > 0) outs.push_back(d.out(d.elements(0)[k], mode.type));
    Op& op = emit_access(d, run_atomic, Form::Atomic, space, address, mode.type.size(), consistency,
                         outs, ins);
    op.mode = pack(mode);
    op.combines = !mode.type.is_float() && mode.update != Update::Exchange &&
                  mode.update != Update::CompareAndSwap;
    op.adds_floats = mode.type.is_float();
    op.overwrites = mode.update == Update::Exchange;
    op.compares = mode.update == Update::CompareAndSwap;
  }
}

void run_fence(Warp& warp, const Op& op) { fence(warp, warp.active(), op.scope); }

void memory_fence(Decoder& d) {
  if (d.take("proxy") || d.take("mbarrier_init")) {  // all our copies go through one proxy
    d.ignore_starting_with({""});
    return;
  }
  d.take("gl");
  d.emit(run_fence, {}, {}, Unit::Memory, Spread::Own, Form::Fence).scope =
      take_consistency(d).scope;
}

}  // namespace

Family atomic_family() {
  return {{"atom", atomic}, {"red", atomic}, {"membar", memory_fence}, {"fence", memory_fence}};
}

}  // namespace warplab::sim
