#include "simulator/trace/dwarf.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "simulator/ptx/syntax.hpp"
#include "simulator/trace/dwarf_sections.hpp"

namespace warplab::sim::dwarf {
namespace {

// How an attribute's value is encoded.
enum class Form : uint8_t {
  Address = 0x01,
  Block2 = 0x03,
  Block4 = 0x04,
  Data2 = 0x05,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Block = 0x09,
  Block1 = 0x0A,
  Data1 = 0x0B,
  Flag = 0x0C,
  Signed = 0x0D,
  StringOffset = 0x0E,
  Unsigned = 0x0F,
  Reference4 = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  FlagPresent = 0x19,
};

// The operations of a location's expression.
enum class Operation : uint8_t {
  Address = 0x03,
  UnsignedConstant = 0x10,
  SignedConstant = 0x11,
  AddConstant = 0x23,
  Register = 0x90,
  AtRegister = 0x92,
  IsTheValue = 0x9F,
};

// PTX registers have no numbers, so nvcc packs the characters of the name into one.
std::string register_name(uint64_t packed) {
  std::string name;
  for (; packed != 0; packed >>= 8U) name.insert(name.begin(), static_cast<char>(packed));
  return name;
}

Location read_expression(Cursor cursor) {
  using Kind = Location::Kind;
  Location location;
  while (cursor.left() > 0) {
    switch (static_cast<Operation>(cursor.fixed(1))) {
      case Operation::Address:
        location = {Kind::AtSymbol, cursor.symbol()};
        location.number = cursor.fixed(8);
        break;
      case Operation::UnsignedConstant:
        location = {Kind::Constant, "", cursor.unsigned_leb()};
        break;
      case Operation::SignedConstant:
        location = {Kind::Constant, "", cursor.signed_leb()};
        break;
      case Operation::AddConstant:
        location.number += cursor.unsigned_leb();
        break;
      case Operation::Register:
        location = {Kind::Register, register_name(cursor.unsigned_leb())};
        break;
      case Operation::AtRegister:
        location = {Kind::AtRegister, register_name(cursor.unsigned_leb())};
        location.number = cursor.signed_leb();
        break;
      case Operation::IsTheValue:
        break;
      default:
        return {};
    }
  }
  return location;
}

std::vector<Location> read_location_list(Cursor cursor) {
  std::vector<Location> locations;
  for (std::string begin; !(begin = cursor.symbol()).empty();) {
    cursor.fixed(8);
    const std::string end = cursor.symbol();
    cursor.fixed(8);
    Location& location = locations.emplace_back(read_expression(cursor.block(cursor.fixed(2))));
    location.begin = begin;
    location.end = end;
  }
  return locations;
}

// What all the entries with one code have in common.
struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> attributes;
};

std::map<uint64_t, Abbreviation> read_abbreviations(Cursor cursor) {
  std::map<uint64_t, Abbreviation> all;
  while (const uint64_t code = cursor.unsigned_leb()) {
    Abbreviation& abbreviation = all[code];
    abbreviation.tag = static_cast<Tag>(cursor.unsigned_leb());
    abbreviation.has_children = cursor.fixed(1) != 0;
    while (const uint64_t attribute = cursor.unsigned_leb())
      abbreviation.attributes.emplace_back(static_cast<Attribute>(attribute),
                                           static_cast<Form>(cursor.unsigned_leb()));
    cursor.unsigned_leb();
  }
  return all;
}

class EntryReader {
 public:
  explicit EntryReader(std::string_view ptx_text) : sections_(read_sections(ptx_text)) {}

  // A PTX file has one compilation unit.
  std::deque<Entry> read() {
    constexpr size_t kUnitHeaderBytes = 11;
    Cursor cursor(sections_[".debug_info"], kUnitHeaderBytes);
    if (cursor.left() == 0) return {};
    const auto abbreviations = read_abbreviations({sections_[".debug_abbrev"], 0});
    std::deque<Entry> entries;
    std::map<uint64_t, const Entry*> by_offset;
    std::vector<Entry*> parents;
    do {
      const size_t offset = cursor.position();
      const uint64_t code = cursor.unsigned_leb();
      if (code == 0 && !parents.empty()) {
        parents.pop_back();
        continue;
      }
      const auto found = abbreviations.find(code);
      if (found == abbreviations.end()) throw ptx::SyntaxError("an entry has an unknown code");
      Entry& entry = entries.emplace_back(Entry{found->second.tag});
      by_offset[offset] = &entry;
      for (const auto& [attribute, form] : found->second.attributes)
        read_value(cursor, attribute, form, entry.attributes[attribute]);
      if (!parents.empty()) parents.back()->children.push_back(&entry);
      if (found->second.has_children) parents.push_back(&entry);
    } while (!parents.empty() && cursor.left() > 0);
    for (Value* reference : references_) reference->entry = by_offset[reference->number];
    return entries;
  }

 private:
  static std::optional<Cursor> read_block(Cursor& cursor, Form form) {
    if (form == Form::Block1) return cursor.block(cursor.fixed(1));
    if (form == Form::Block2) return cursor.block(cursor.fixed(2));
    if (form == Form::Block4) return cursor.block(cursor.fixed(4));
    if (form == Form::Block || form == Form::Expression) return cursor.block(cursor.unsigned_leb());
    return std::nullopt;
  }

  static uint64_t read_number(Cursor& cursor, Form form) {
    static const std::map<Form, size_t> kSizes{{Form::FlagPresent, 0},   {Form::Flag, 1},
                                               {Form::Data1, 1},         {Form::Data2, 2},
                                               {Form::Data4, 4},         {Form::StringOffset, 4},
                                               {Form::SectionOffset, 4}, {Form::Reference4, 4},
                                               {Form::Data8, 8},         {Form::Address, 8}};
    if (form == Form::Signed) return cursor.signed_leb();
    if (form == Form::Unsigned) return cursor.unsigned_leb();
    if (kSizes.count(form) == 0) throw ptx::SyntaxError("an attribute has an unknown form");
    return cursor.fixed(kSizes.at(form));
  }

  // A cursor at the place in another section that the value names.
  Cursor follow(const Value& value, const std::string& section_name) {
    Section& section = sections_[section_name];
    return {section, section.labels[value.text] + value.number};
  }

  void read_value(Cursor& cursor, Attribute attribute, Form form, Value& value) {
    if (form == Form::String) {
      value.text = cursor.string();
    } else if (std::optional<Cursor> block = read_block(cursor, form)) {
      if (attribute == Attribute::Location) value.locations = {read_expression(*block)};
      if (attribute == Attribute::MemberLocation) value.number = read_expression(*block).number;
      if (attribute == Attribute::ConstantValue)
        value.number = block->fixed(std::min<size_t>(block->left(), 8));
    } else {
      value.text = form == Form::FlagPresent ? "" : cursor.symbol();
      value.number = read_number(cursor, form);
      if (form == Form::StringOffset) value.text = follow(value, ".debug_str").string();
      if (form == Form::Reference4) references_.push_back(&value);
      if (attribute == Attribute::Location)
        value.locations = read_location_list(follow(value, ".debug_loc"));
    }
  }

  std::map<std::string, Section> sections_;
  std::vector<Value*> references_;
};

}  // namespace

const Value* Entry::find(Attribute attribute) const {
  if (const auto own = attributes.find(attribute); own != attributes.end()) return &own->second;
  for (const Attribute link : {Attribute::AbstractOrigin, Attribute::Specification}) {
    const auto origin = attributes.find(link);
    if (origin != attributes.end() && origin->second.entry != nullptr)
      return origin->second.entry->find(attribute);
  }
  return nullptr;
}

uint64_t Entry::number(Attribute attribute) const {
  const Value* value = find(attribute);
  return value != nullptr ? value->number : 0;
}

std::string Entry::text(Attribute attribute) const {
  const Value* value = find(attribute);
  return value != nullptr ? value->text : "";
}

const Entry* Entry::type() const {
  const Value* value = find(Attribute::Type);
  return value != nullptr ? value->entry : nullptr;
}

std::deque<Entry> read_entries(std::string_view ptx_text) { return EntryReader(ptx_text).read(); }

}  // namespace warplab::sim::dwarf
