#include "simulator/trace/type_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::sim {
namespace {

using dwarf::Attribute;
using dwarf::Tag;

const dwarf::Entry* without_aliases(const dwarf::Entry* type) {
  while (type != nullptr && (type->tag == Tag::Typedef || type->tag == Tag::Const ||
                             type->tag == Tag::Volatile || type->tag == Tag::Restrict))
    type = type->type();
  return type;
}

bool is_reference(const dwarf::Entry& type) {
  return type.tag == Tag::Reference || type.tag == Tag::RvalueReference;
}

uint64_t size_of_type(const dwarf::Entry* type) {
  const ArrayType array = array_type_of(type);
  if (array.element == nullptr) return 0;
  const bool is_address = array.element->tag == Tag::Pointer || is_reference(*array.element);
  uint64_t size = is_address ? 8 : array.element->number(Attribute::ByteSize);
  for (const int64_t extent : array.extents) size *= extent;
  return size;
}

TypeField::Kind kind_of_base_type(const dwarf::Entry& type) {
  using Kind = TypeField::Kind;
  enum Encoding : uint8_t { Boolean = 2, Float = 4, Signed = 5, SignedChar = 6 };
  const uint64_t encoding = type.number(Attribute::Encoding);
  if (encoding == Boolean) return Kind::Bool;
  if (encoding == Float) return type.number(Attribute::ByteSize) == 2 ? Kind::Half : Kind::Float;
  return encoding == Signed || encoding == SignedChar ? Kind::Signed : Kind::Unsigned;
}

// A static member, or a function, has no place in the struct.
bool is_stored_in(const dwarf::Entry& type, const dwarf::Entry& member) {
  return (member.tag == Tag::Member || member.tag == Tag::Inheritance) &&
         (type.tag == Tag::Union || member.find(Attribute::MemberLocation) != nullptr);
}

void add_fields(const dwarf::Entry* type, uint64_t offset, const std::string& suffix,
                std::vector<TypeField>& fields);

void add_elements(const ArrayType& array, uint64_t offset, const std::string& suffix,
                  std::vector<TypeField>& fields) {
  const uint64_t element_size = size_of_type(array.element);
  int64_t count = 1;
  for (const int64_t extent : array.extents) count *= extent;
  for (int64_t i = 0; i < std::min<int64_t>(count, TypeLayout::kMostFields); ++i) {
    std::string indices;
    int64_t rest = i;
    for (auto extent = array.extents.rbegin(); extent != array.extents.rend(); ++extent) {
      indices.insert(0, fmt::format("[{}]", rest % *extent));
      rest /= *extent;
    }
    add_fields(array.element, offset + i * element_size, suffix + indices, fields);
  }
}

void add_members(const dwarf::Entry& type, uint64_t offset, const std::string& suffix,
                 std::vector<TypeField>& fields) {
  for (const dwarf::Entry* member : type.children) {
    // A lambda's captured references would show only addresses, and a bit field is not read.
    if (!is_stored_in(type, *member) || referred_type(member->type()) != nullptr ||
        member->find(Attribute::BitSize) != nullptr)
      continue;
    const std::string name = member->text(Attribute::Name);
    // The compiler makes a base class into a member with such a name.
    const bool is_base = name.empty() || name.rfind("__b_", 0) == 0;
    add_fields(member->type(), offset + member->number(Attribute::MemberLocation),
               is_base ? suffix : fmt::format("{}.{}", suffix, name), fields);
  }
}

void add_fields(const dwarf::Entry* type, uint64_t offset, const std::string& suffix,
                std::vector<TypeField>& fields) {
  using Kind = TypeField::Kind;
  type = without_aliases(type);
  if (type == nullptr || fields.size() == TypeLayout::kMostFields) return;
  const auto size = static_cast<int>(size_of_type(type));
  const std::string name = type->text(Attribute::Name);
  if (type->tag == Tag::Array) {
    add_elements(array_type_of(type), offset, suffix, fields);
  } else if (type->tag == Tag::Pointer || is_reference(*type)) {
    fields.push_back({Kind::Pointer, 8, offset, suffix, type->type(), size_of_type(type->type())});
  } else if (name == "__half" || name == "__nv_bfloat16") {
    fields.push_back({name == "__half" ? Kind::Half : Kind::BFloat, 2, offset, suffix});
  } else if (type->tag == Tag::BaseType || type->tag == Tag::Enumeration) {
    const Kind kind = type->tag == Tag::BaseType ? kind_of_base_type(*type) : Kind::Signed;
    if (size >= 1 && size <= 8) fields.push_back({kind, size, offset, suffix});
  } else {
    add_members(*type, offset, suffix, fields);
  }
}

}  // namespace

TypeLayout layout_of(const dwarf::Entry* type) {
  TypeLayout layout{size_of_type(type)};
  add_fields(type, 0, "", layout.fields);
  return layout;
}

std::optional<TypeField> sole_number_of(const dwarf::Entry* type) {
  type = array_type_of(type).element;
  const TypeLayout layout = layout_of(type);
  if (layout.fields.empty()) return std::nullopt;
  TypeField first = layout.fields.front();
  if (first.suffix.empty()) return first;
  for (const dwarf::Entry* member : type->children) {
    if (!is_stored_in(*type, *member)) continue;
    const std::optional<TypeField> own = sole_number_of(member->type());
    if (!own || own->kind != first.kind || own->size != first.size) return std::nullopt;
  }
  first.suffix.clear();
  return first;
}

const dwarf::Entry* referred_type(const dwarf::Entry* type) {
  type = without_aliases(type);
  return type != nullptr && is_reference(*type) ? type->type() : nullptr;
}

ArrayType array_type_of(const dwarf::Entry* type) {
  ArrayType array{without_aliases(type)};
  for (; array.element != nullptr && array.element->tag == Tag::Array;
       array.element = without_aliases(array.element->type())) {
    for (const dwarf::Entry* range : array.element->children) {
      const dwarf::Value* last = range->find(Attribute::UpperBound);
      array.extents.push_back(static_cast<int64_t>(
          last != nullptr ? last->number + 1 : range->number(Attribute::Count)));
    }
  }
  return array;
}

}  // namespace warplab::sim
