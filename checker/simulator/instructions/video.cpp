// The "video" instructions, on a word, its two halves or its four bytes.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"

namespace warplab::sim {
namespace {

enum class Operation : uint8_t {
  Add,
  Subtract,
  Average,
  Difference,
  Least,
  Greatest,
  Equal,
  Unequal,
  Less,
  AtMost,
  More,
  AtLeast
};
enum class Then : uint8_t { Nothing, Add, Least, Greatest };

struct VideoMode {
  Operation operation;
  Then then;  // what is done with the third input
  uint8_t bits;
  Type::Kind result;
  Type::Kind a;
  Type::Kind b;
  bool saturates;
};

Exact apply(Operation operation, Exact a, Exact b) {
  const std::array<Exact, 6> numbers{
      a + b,          a - b,         (a + b + (a + b >= 0 ? 1 : 0)) >> 1, a > b ? a - b : b - a,
      std::min(a, b), std::max(a, b)};
  const std::array truths{a == b, a != b, a<b, a <= b, a> b, a >= b};
  const auto index = static_cast<size_t>(operation);
  return index < numbers.size() ? numbers[index]
                                : static_cast<Exact>(truths[index - numbers.size()]);
}

uint64_t video(VideoMode mode, const Values& in) {
  Exact total = mode.then == Then::Nothing ? 0 : exact(in[2], {mode.result, 32});
  for (unsigned shift = 0; shift < 32; shift += mode.bits) {
    Exact value = apply(mode.operation, exact(in[0] >> shift, {mode.a, mode.bits}),
                        exact(in[1] >> shift, {mode.b, mode.bits}));
    if (mode.saturates) value = saturate(value, {mode.result, mode.bits});
    if (mode.bits == 32) value = exact(value, {mode.result, 32});
    const Exact merged = total | exact(value, {Type::Kind::Unsigned, mode.bits}) << shift;
    total = std::array{merged, total + value, std::min(total, value),
                       std::max(total, value)}[static_cast<size_t>(mode.then)];
  }
  return total;
}

template <Operation Which>
void decode(Decoder& d) {
  VideoMode mode{Which};
  mode.bits = d.name().back() == '4' ? 8 : 16;
  if (d.name().back() > '4') mode.bits = 32;
  if (Which == Operation::Equal) {
    const int relation = d.take_one_of({"eq", "ne", "lt", "le", "gt", "ge"});
    if (relation < 0) throw UnsupportedCode{};
    mode.operation = static_cast<Operation>(static_cast<int>(Which) + relation);
  } else {
    mode.result = d.take_type().kind;
  }
  mode.a = d.take_type().kind;
  mode.b = d.take_type().kind;
  mode.saturates = d.take("sat");
  mode.then = static_cast<Then>(d.take_one_of({"add", "min", "max"}) + 1);
  emit_plain(d, each<video>, kU32, {kU32, kU32}, Unit::Logic,
             mode.then == Then::Nothing ? Spread::Moved : Spread::All)
      .mode = pack(mode);
}

}  // namespace

Family video_family() {
  Family family;
  const auto add = [&](std::initializer_list<std::string_view> names, Family::mapped_type decoder) {
    for (const std::string_view name : names) family[name] = decoder;
  };
  add({"vadd", "vadd2", "vadd4"}, decode<Operation::Add>);
  add({"vsub", "vsub2", "vsub4"}, decode<Operation::Subtract>);
  add({"vavrg2", "vavrg4"}, decode<Operation::Average>);
  add({"vabsdiff", "vabsdiff2", "vabsdiff4"}, decode<Operation::Difference>);
  add({"vmin", "vmin2", "vmin4"}, decode<Operation::Least>);
  add({"vmax", "vmax2", "vmax4"}, decode<Operation::Greatest>);
  add({"vset", "vset2", "vset4"}, decode<Operation::Equal>);
  return family;
}

}  // namespace warplab::sim
