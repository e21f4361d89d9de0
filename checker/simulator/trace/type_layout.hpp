// Flattens a C++ type, as DWARF describes it, into the numbers and pointers that it is made of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simulator/trace/dwarf.hpp"

namespace warplab::sim {

struct TypeField {
  enum class Kind : uint8_t { Signed, Unsigned, Bool, Float, Half, BFloat, Pointer };
  Kind kind = Kind::Signed;
  int size = 0;
  uint64_t offset = 0;
  std::string suffix;  // such as ".x" or "[2]", and empty if the type is a single number
  const dwarf::Entry* pointee = nullptr;
  uint64_t pointee_size = 0;
};

struct TypeLayout {
  // A trace shows no more than this of one struct or array.
  static constexpr size_t kMostFields = 16;

  uint64_t size = 0;
  std::vector<TypeField> fields;
};

// A null type is void, which has no size and no fields.
TypeLayout layout_of(const dwarf::Entry* type);

// The one type of number that the type consists of, if all its members and elements have the same.
std::optional<TypeField> sole_number_of(const dwarf::Entry* type);

// The type that a reference refers to, or null if the type is not a reference.
const dwarf::Entry* referred_type(const dwarf::Entry* type);

struct ArrayType {
  const dwarf::Entry* element = nullptr;
  std::vector<int64_t> extents;  // the outermost first. Empty if the type is not an array
};
ArrayType array_type_of(const dwarf::Entry* type);

}  // namespace warplab::sim
