#include "simulator/trace/array_catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "model/gpu/banks.hpp"
#include "simulator/machine/memory_access.hpp"
#include "simulator/program/small_floats.hpp"

namespace warplab::sim {
namespace {

TraceArray::Space trace_space_of(const Region& region) {
  using Space = TraceArray::Space;
  if (region.kind == Region::Kind::Shared) return Space::Shared;
  if (region.kind == Region::Kind::Array) return Space::Texture;
  return region.kind == Region::Kind::Constant ? Space::Constant : Space::Global;
}

TypeLayout layout_of_texel(const Texture& texture) {
  using Kind = TypeField::Kind;
  Kind kind = texture.format == Texture::Format::Signed ? Kind::Signed : Kind::Unsigned;
  if (texture.format == Texture::Format::Float)
    kind = texture.channel_size == 2 ? Kind::Half : Kind::Float;
  TypeLayout layout{static_cast<uint64_t>(texture.texel_size())};
  for (uint64_t offset = 0; offset < layout.size; offset += texture.channel_size)
    layout.fields.push_back({kind, texture.channel_size, offset});
  return layout;
}

// A struct that holds whole tiles, or that is the whole array, would be drawn as a cell or two. So
// it counts as an array of its numbers or, if those are of several types, of words with no type.
TypeLayout layout_of_element(const dwarf::Entry* type, uint64_t array_bytes) {
  constexpr uint64_t kLargestElement = 64;
  TypeLayout layout = layout_of(type);
  if (layout.size <= kLargestElement && layout.size != array_bytes) return layout;
  if (const std::optional<TypeField> number = sole_number_of(type))
    return {static_cast<uint64_t>(number->size), {*number}};
  return layout.size <= kLargestElement ? layout : TypeLayout{kBankBytes};
}

// The double with the same shortest decimal form, so that 0.1f is shown as 0.1.
double as_it_prints(float value) { return std::strtod(fmt::format("{}", value).c_str(), nullptr); }

}  // namespace

int ArrayCatalog::index_of(const Region* region) {
  const auto [entry, is_new] = by_address_.try_emplace(region != nullptr ? region->base : 0,
                                                       static_cast<int>(arrays_.size()));
  const int index = entry->second;
  if (!is_new) return index;
  TraceArray& array = arrays_.emplace_back();
  elements_.emplace_back();
  if (region == nullptr) return index;
  array = {region->array_name(), trace_space_of(*region), static_cast<int64_t>(region->size)};
  array.pitch = region->pitch;
  array.row_bytes = region->row_bytes > 0 ? region->row_bytes : region->pitch;
  array.alignment = static_cast<int>(region->base % kLineBytes);

  const bool is_declared = region->kind == Region::Kind::Shared ||
                           region->kind == Region::Kind::Constant ||
                           region->kind == Region::Kind::Variable;
  if (const ArrayType* type =
          is_declared ? build_.declared_type(program_, array.name.name) : nullptr) {
    set_element(index, layout_of_element(type->element, region->size));
    uint64_t declared_bytes = elements_[index].layout.size;
    for (const int64_t extent : type->extents) declared_bytes *= extent;
    if (declared_bytes == region->size) array.extents = type->extents;
    // Dynamic shared memory is often declared as bytes, and then used through another pointer.
    elements_[index].is_settled = array.element_size > 1 || !array.extents.empty();
  }
  return index;
}

int ArrayCatalog::index_of_texture(const Region& region, const Device& device) {
  const int index = index_of(&region);
  for (const auto& [object, texture] : device.textures) {
    if (!region.holds(texture.address, 1)) continue;
    if (!std::exchange(elements_[index].is_settled, true))
      set_element(index, layout_of_texel(texture));
    TraceArray& array = arrays_[index];
    if (array.pitch == 0 && texture.extent[1] > 1) {
      array.pitch = static_cast<int64_t>(texture.pitch);
      array.row_bytes = int64_t{texture.extent[0]} * texture.texel_size();
    }
  }
  return index;
}

void ArrayCatalog::set_element(int array, TypeLayout layout) {
  arrays_[array].element_size = std::max(1, static_cast<int>(layout.size));
  layout.size = arrays_[array].element_size;
  elements_[array].layout = std::move(layout);
}

const TypeLayout& ArrayCatalog::element_of(int array, int size_if_unknown) {
  Element& element = elements_[array];
  if (element.layout.size == 0) set_element(array, {static_cast<uint64_t>(size_if_unknown)});
  element.is_settled = true;
  return element.layout;
}

TracePointer ArrayCatalog::pointer_to(uint64_t address, const TypeField& field, Block& block) {
  using Target = TracePointer::Target;
  if (address == 0) return {Target::Null};
  const Space space = space_of(address);
  // A pointer to a kernel's parameter is one to a local variable, as far as the source shows.
  if (space == Space::Local || address - kParameterAddress < kWindowSize) return {Target::Local};
  const Region* region = space == Space::Shared ? block.shared_array_near(address % kWindowSize)
                                                : block.launch().memory().nearest(address);
  if (region == nullptr) return {Target::Elsewhere, 0, static_cast<int64_t>(address)};
  const int array = index_of(region);
  if (!elements_[array].is_settled && field.pointee_size > 0) {
    set_element(array, layout_of_element(field.pointee, region->size));
    elements_[array].is_settled = space != Space::Shared || field.pointee_size > 1;
  }
  const uint64_t within = space == Space::Shared ? address % kWindowSize : address;
  return {Target::Array, array, static_cast<int64_t>(within - region->base),
          std::max(1, static_cast<int>(field.pointee_size))};
}

void ArrayCatalog::offer_name(const TraceValue& value, const std::string& variable) {
  const auto* pointer = std::get_if<TracePointer>(&value);
  if (pointer == nullptr || pointer->target != TracePointer::Target::Array) return;
  std::string& name = arrays_[pointer->array].name.name;
  if (name.empty() && pointer->offset == 0) name = variable;
}

TraceValue ArrayCatalog::value_of(const TypeField& field, uint64_t bits, Block& block) {
  using Kind = TypeField::Kind;
  const unsigned spare_bits = 64 - 8 * field.size;
  const uint64_t own = bits << spare_bits >> spare_bits;
  switch (field.kind) {
    case Kind::Signed:
      return static_cast<int64_t>(bits << spare_bits) >> spare_bits;
    case Kind::Bool:
      return uint64_t{own != 0 ? 1U : 0U};
    case Kind::Float:
      if (field.size == 8) return bit_cast<double>(own);
      return as_it_prints(bit_cast<float>(static_cast<uint32_t>(own)));
    case Kind::Half:
      return to_double(own, kHalf);
    case Kind::BFloat:
      return to_double(own, kBrain);
    case Kind::Pointer:
      return pointer_to(own, field, block);
    case Kind::Unsigned:
      break;
  }
  return own;
}

}  // namespace warplab::sim
