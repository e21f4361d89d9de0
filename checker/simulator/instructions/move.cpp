// Copies, packing and unpacking, and conversions between address spaces.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

uint64_t join_words(uint32_t low, uint32_t high) { return uint64_t{high} << 32U | low; }
uint32_t join_halves(uint16_t low, uint16_t high) { return uint32_t{high} << 16U | low; }

uint64_t join_any(uint8_t bits, const Values& in) {
  uint64_t whole = 0;
  for (size_t i = in.size(); i-- > 0;) whole = whole << bits | in[i] % (uint64_t{1} << bits);
  return whole;
}

template <class T>
void take_apart(Warp& warp, const Op& op) {
  const T* whole = warp.lanes<T>(op.in[0]);
  const auto bits = static_cast<unsigned>(op.mode);
  for (unsigned k = 0; k < op.outs; ++k) {
    PerLane<uint32_t> parts;
    for (int lane = 0; lane < kLanes; ++lane)
      parts[lane] = static_cast<uint32_t>(whole[lane] >> (k * bits)) & ~0U >> (32 - bits);
    warp.write(op.out[k], parts);
  }
}

void move(Decoder& d) {
  const Type type = d.take_type();
  const std::vector<ptx::Operand> targets = d.elements(0);
  const std::vector<ptx::Operand> sources = d.elements(1);
  const size_t count = std::max(targets.size(), sources.size());
  if (count == 1) {
    emit_plain(d, sized<Same>(type), type, {type}, Unit::None, Spread::Moved, Form::Copy);
    return;
  }
  if (count > Values().size() || std::min(targets.size(), sources.size()) > 1)
    throw UnsupportedCode{};
  const Type part{Type::Kind::Bits, static_cast<uint8_t>(type.bits / count)};
  const Unit unit = part.bits == 32 ? Unit::None : Unit::Logic;
  std::vector<Reg> parts;
  if (sources.size() == 1) {
    for (const ptx::Operand& target : targets) parts.push_back(d.out(target, part));
    d.emit(type.wide() ? take_apart<uint64_t> : take_apart<uint32_t>, parts, {d.in(1, type)}, unit,
           Spread::Moved)
        .mode = part.bits;
    return;
  }
  for (const ptx::Operand& source : sources) parts.push_back(d.in(source, part));
  Handler run = each<join_any>;
  if (count == 2 && part.bits >= 16) run = type.wide() ? map<join_words> : map<join_halves>;
  d.emit(run, {d.out(0, type)}, parts, unit, Spread::Moved).mode = part.bits;
}

uint64_t window_of(Space space) {
  if (space == Space::Shared) return kSharedWindow;
  return space == Space::Local ? kLocalWindow : 0;
}

uint64_t into_window(uint64_t address, uint64_t window) { return address % kWindowSize + window; }

void convert_address(Decoder& d) {
  const bool from_generic = d.take("to");
  const Space space = take_space(d);
  const Type type = d.take_type();
  if (window_of(space) == 0) {
    emit_plain(d, sized<Same>(type), type, {type}, Unit::None, Spread::Moved, Form::Copy);
    return;
  }
  d.emit(map<into_window>, {d.out(0, kU64)},
         {d.in(1, kU64), d.constant(from_generic ? 0 : window_of(space), true)}, Unit::None,
         Spread::Moved, Form::Add);
}

void test_space(Warp& warp, const Op& op) {
  for_lanes(warp.active(), [&](int lane) {
    const uint64_t address = warp.input(op, 0, lane);
    Space space = space_of(address);
    if (space == Space::Global) {
      const Region* region = warp.block().global_region(address, 1);
      if (region != nullptr && region->kind == Region::Kind::Constant) space = Space::Constant;
    }
    warp.set(op.out[0], false, lane, to_word(space == op.space));
  });
}

void is_in_space(Decoder& d) {
  const Space space = take_space(d);
  emit_plain(d, test_space, kPredicate, {kU64}, Unit::Logic).space = space;
}

}  // namespace

Family move_family() {
  return {{"mov", move}, {"cvta", convert_address}, {"isspacep", is_in_space}};
}

}  // namespace warplab::sim
