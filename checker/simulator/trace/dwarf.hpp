// Reads the DWARF sections at the end of a -G build's PTX. DWARF is the standard format for
// debuggers: a tree of entries (functions, scopes, variables, types), each with attributes.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::sim::dwarf {

// The numbers are those of the DWARF standard.
enum class Tag : uint16_t {
  None = 0,
  Array = 0x01,
  Class = 0x02,
  Enumeration = 0x04,
  Parameter = 0x05,
  LexicalBlock = 0x0B,
  Member = 0x0D,
  Pointer = 0x0F,
  Reference = 0x10,
  Struct = 0x13,
  Typedef = 0x16,
  Union = 0x17,
  Inheritance = 0x1C,
  InlinedCall = 0x1D,
  Subrange = 0x21,
  BaseType = 0x24,
  Const = 0x26,
  Function = 0x2E,
  Variable = 0x34,
  Volatile = 0x35,
  Restrict = 0x37,
  RvalueReference = 0x42,
  Highest = 0xFFFF,  // compilers may add their own, up to this
};

enum class Attribute : uint16_t {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0B,
  BitSize = 0x0D,
  LowPc = 0x11,
  HighPc = 0x12,
  ConstantValue = 0x1C,
  UpperBound = 0x2F,
  AbstractOrigin = 0x31,
  Count = 0x37,
  MemberLocation = 0x38,
  DeclarationFile = 0x3A,
  DeclarationLine = 0x3B,
  Encoding = 0x3E,
  Specification = 0x47,
  Type = 0x49,
  Highest = 0x3FFF,
};

// Where a variable is, while the code between two labels runs.
struct Location {
  enum class Kind : uint8_t { Unknown, Register, AtRegister, AtSymbol, Constant };
  Kind kind = Kind::Unknown;
  std::string name;     // of the register or the symbol
  uint64_t number = 0;  // an offset from it, or the bits of the constant
  std::string begin;    // both labels are empty if it is there all the time
  std::string end;
};

struct Entry;

struct Value {
  uint64_t number = 0;
  std::string text;  // a string, or a label
  const Entry* entry = nullptr;
  std::vector<Location> locations;
};

struct Entry {
  Tag tag{};
  std::map<Attribute, Value> attributes;
  std::vector<const Entry*> children;

  // These also look in the entry that this is an instance or a definition of. If the attribute is
  // missing, they give null, 0 or "".
  const Value* find(Attribute attribute) const;
  uint64_t number(Attribute attribute) const;
  std::string text(Attribute attribute) const;
  const Entry* type() const;
};

// All the entries, parents before their children. Throws ptx::SyntaxError.
std::deque<Entry> read_entries(std::string_view ptx_text);

}  // namespace warplab::sim::dwarf
