// The bytes of a PTX file's DWARF sections, and a cursor that reads DWARF's numbers from them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::sim::dwarf {

struct Section {
  std::vector<uint8_t> bytes;
  // PTX has labels and symbols where an object file has addresses. These are the names at each
  // offset. The bytes there hold only what is added to the name.
  std::map<size_t, std::string> symbols;
  std::map<std::string, size_t> labels;  // that the section itself defines
};

// By name, such as ".debug_info". Throws ptx::SyntaxError.
std::map<std::string, Section> read_sections(std::string_view ptx_text);

// Reading past the end throws ptx::SyntaxError.
class Cursor {
 public:
  Cursor(const Section& section, size_t at) : Cursor(section, at, section.bytes.size()) {}

  size_t position() const { return at_; }
  size_t left() const { return at_ < end_ ? end_ - at_ : 0; }
  // The name at this position, or "". It does not move the cursor.
  std::string symbol() const;

  uint64_t fixed(size_t bytes);
  // LEB128 numbers have 7 bits per byte, and the top bit says that another byte follows.
  uint64_t unsigned_leb() { return leb(/*is_signed=*/false); }
  uint64_t signed_leb() { return leb(/*is_signed=*/true); }
  std::string string();
  // Steps over that many bytes, and returns a cursor for them alone.
  Cursor block(size_t bytes);

 private:
  Cursor(const Section& section, size_t at, size_t end) : section_(&section), at_(at), end_(end) {}
  uint64_t leb(bool is_signed);
  void require(size_t bytes) const;

  const Section* section_;
  size_t at_;
  size_t end_;
};

}  // namespace warplab::sim::dwarf
