// Turns a function of one lane's values into a handler for a whole warp.
#pragma once

#include <type_traits>

#include "simulator/decoder/decoder.hpp"
#include "simulator/machine/warp.hpp"

namespace warplab::sim {

// A value narrower than 32 bits is in the low bits of its word. The rest may hold anything.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
T from_word(Word<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
Word<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return bit_cast<Word<T>>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? ~0U : 0;
  } else {
    return static_cast<Word<T>>(value);
  }
}

// A handler's settings are a struct of one-byte fields, kept in Op::mode.
template <class Mode>
uint64_t pack(const Mode& mode) {
  static_assert(sizeof(Mode) <= sizeof(uint64_t) && alignof(Mode) == 1);
  uint64_t bits = 0;
  std::memcpy(&bits, &mode, sizeof mode);
  return bits;
}

template <class Mode>
Mode mode_of(const Op& op) {
  Mode mode{};
  std::memcpy(static_cast<void*>(&mode), &op.mode, sizeof mode);
  return mode;
}

namespace detail {

template <auto Function, class Result, class... Inputs, size_t... Index>
void map(Warp& warp, const Op& op, Result (* /*signature*/)(Inputs...),
         std::index_sequence<Index...> /*indices*/) {
  const std::tuple inputs{warp.lanes<Word<Inputs>>(op.in[Index])...};
  PerLane<Word<Result>> results;
  const bool all_lanes = warp.active() == kAllLanes;
  // An output may be the same register as an input, but each lane depends only on itself.
  Word<Result>* const out = all_lanes ? warp.lanes<Word<Result>>(op.out[0]) : results.data();
  WARPLAB_INDEPENDENT_LANES
  for (int lane = 0; lane < kLanes; ++lane)
    out[lane] = to_word(Function(from_word<Inputs>(std::get<Index>(inputs)[lane])...));
  if (!all_lanes) blend_some(warp.lanes<Word<Result>>(op.out[0]), results, warp.active());
}

template <class Result, class... Inputs>
constexpr auto indices_of(Result (* /*signature*/)(Inputs...)) {
  return std::index_sequence_for<Inputs...>();
}

template <class Mode, class Inputs>
Mode mode_type(uint64_t (*)(Mode, Inputs));

}  // namespace detail

// The quick way, for common instructions. It computes idle lanes too, so the function must be safe
// for any input.
template <auto Function>
void map(Warp& warp, const Op& op) {
  detail::map<Function>(warp, op, Function, detail::indices_of(Function));
}

using Values = std::array<uint64_t, 4>;

// The short way, for rare ones: uint64_t function(Mode, const Values&), on active lanes only.
template <auto Function>
void each(Warp& warp, const Op& op) {
  const auto mode = mode_of<decltype(detail::mode_type(Function))>(op);
  for_lanes(warp.active(), [&](int lane) {
    Values values{};
    for (int i = 0; i < op.ins; ++i) values[i] = warp.input(op, i, lane);
    warp.set(op.out[0], has_lane(op.wide_outs, 0), lane, Function(mode, values));
  });
}

// Calls `choose` with a zero of the C++ type that stands for an integer or bit type.
template <class Choose>
Handler by_integer_type(Type type, Choose choose) {
  if (type.is_float() || type.paired) throw UnsupportedCode{};
  switch (type.bits) {
    case 8:
      return type.is_signed() ? choose(int8_t{}) : choose(uint8_t{});
    case 16:
      return type.is_signed() ? choose(int16_t{}) : choose(uint16_t{});
    case 32:
      return type.is_signed() ? choose(int32_t{}) : choose(uint32_t{});
    default:
      return type.is_signed() ? choose(int64_t{}) : choose(uint64_t{});
  }
}

// The handler for Operation::of<T>, where T is the instruction's type.
template <class Operation>
Handler typed(Type type) {
  return by_integer_type(
      type, [](auto zero) -> Handler { return map<Operation::template of<decltype(zero)>>; });
}

// The same where the sign makes no difference, and nor do bits above the type's.
template <class Operation>
Handler sized(Type type) {
  return type.wide() ? map<Operation::template of<uint64_t>>
                     : map<Operation::template of<uint32_t>>;
}

// Emits `operand 0 = run(the other operands)`. The last of `inputs` serves for all that follow.
inline Op& emit_plain(Decoder& d, Handler run, Type result, std::initializer_list<Type> inputs,
                      Unit unit, Spread spread = Spread::All, Form form = Form::Other) {
  std::vector<Reg> ins;
  if (d.operand_count() > Values().size() + 1) throw UnsupportedCode{};
  for (size_t i = 1; i < std::max(d.operand_count(), inputs.size() + 1); ++i) {
    ins.push_back(d.in(i, inputs.begin()[std::min(i, inputs.size()) - 1]));
  }
  return d.emit(run, {d.out(0, result)}, ins, unit, spread, form);
}

__extension__ using Exact = __int128;  // holds any integer of any type

inline Exact exact(uint64_t bits, Type type) {
  const unsigned unused = 64 - type.bits;
  return type.is_signed() ? Exact{static_cast<int64_t>(bits << unused) >> unused}
                          : Exact{bits << unused >> unused};
}

inline Exact saturate(Exact value, Type type) {
  const Exact levels = Exact{1} << type.bits;
  return type.is_signed() ? std::clamp(value, -levels / 2, levels / 2 - 1)
                          : std::clamp(value, Exact{0}, levels - 1);
}

struct Same {
  template <class T>
  static T of(T a) {
    return a;
  }
};

}  // namespace warplab::sim
