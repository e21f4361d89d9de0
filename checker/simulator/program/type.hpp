// The types of PTX values.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warplab::sim {

// A PTX type, such as .s32 or .f16x2.
struct Type {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, BFloat, Predicate };

  Kind kind = Kind::Bits;
  uint8_t bits = 32;  // of one value
  bool paired = false;

  bool wide() const { return bits == 64; }
  int size() const { return bits / (paired ? 4 : 8); }
  bool is_signed() const { return kind == Kind::Signed; }
  bool is_float() const { return kind == Kind::Float || kind == Kind::BFloat; }
  bool is_half() const { return is_float() && bits == 16; }
  Type doubled() const { return {kind, static_cast<uint8_t>(2 * bits)}; }

  static std::optional<Type> named(std::string_view name);
};

constexpr Type kPredicate{Type::Kind::Predicate, 32};
constexpr Type kU32{Type::Kind::Unsigned, 32};
constexpr Type kS32{Type::Kind::Signed, 32};
constexpr Type kU64{Type::Kind::Unsigned, 64};
constexpr Type kF32{Type::Kind::Float, 32};

inline std::optional<Type> Type::named(std::string_view name) {
  if (name == "pred") return kPredicate;
  if (name == "bf16" || name == "bf16x2") return Type{Kind::BFloat, 16, name.size() > 4};
  const size_t letter = name.empty() ? 4 : std::string_view("busf").find(name[0]);
  if (letter >= 4) return std::nullopt;
  const auto kind = static_cast<Kind>(letter);
  name.remove_prefix(1);
  if (name == "8") return Type{kind, 8};
  if (name == "16" || name == "16x2") return Type{kind, 16, name.size() > 2};
  if (name == "32") return Type{kind, 32};
  if (name == "64") return Type{kind, 64};
  return std::nullopt;
}

}  // namespace warplab::sim
