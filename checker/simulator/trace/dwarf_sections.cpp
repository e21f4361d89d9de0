#include "simulator/trace/dwarf_sections.hpp"

#include <cctype>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/operand_parser.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim::dwarf {
namespace {

// One item of a list such as ".b32 7, .debug_loc+63, $L__end-$L__begin".
void read_item(ptx::Lexer& lexer, size_t bytes, Section& section) {
  uint64_t number = 0;
  const std::string_view first = lexer.peek();
  if (first.empty() || first == "-" || std::isdigit(static_cast<unsigned char>(first[0])) != 0) {
    number = ptx::parse_integer(lexer);
  } else {
    section.symbols[section.bytes.size()] = lexer.take();
    if (lexer.accept("+")) number = ptx::parse_integer(lexer);
    if (lexer.accept("-")) lexer.take();  // a length, of which we need only the end
  }
  for (size_t i = 0; i < bytes; ++i) section.bytes.push_back(number >> (8 * i));
}

void read_section(ptx::Lexer& lexer, Section& section) {
  const std::map<std::string_view, size_t> sizes{{".b8", 1}, {".b16", 2}, {".b32", 4}, {".b64", 8}};
  lexer.expect("{");
  while (!lexer.accept("}")) {
    const std::string_view word = lexer.take();
    const auto size = sizes.find(word);
    if (size == sizes.end()) {
      lexer.expect(":");
      section.labels[std::string(word)] = section.bytes.size();
      continue;
    }
    do {
      read_item(lexer, size->second, section);
    } while (lexer.accept(","));
  }
}

}  // namespace

std::map<std::string, Section> read_sections(std::string_view ptx_text) {
  std::map<std::string, Section> sections;
  for (ptx::Lexer lexer(ptx_text); !lexer.peek().empty();) {
    if (lexer.take() == ".section") read_section(lexer, sections[std::string(lexer.take())]);
  }
  return sections;
}

void Cursor::require(size_t bytes) const {
  if (bytes > left()) throw ptx::SyntaxError("the debug information ends too soon");
}

std::string Cursor::symbol() const {
  const auto found = section_->symbols.find(at_);
  return found != section_->symbols.end() ? found->second : "";
}

uint64_t Cursor::fixed(size_t bytes) {
  require(bytes);
  uint64_t number = 0;
  for (size_t i = 0; i < bytes; ++i) number |= uint64_t{section_->bytes[at_++]} << (8 * i);
  return number;
}

uint64_t Cursor::leb(bool is_signed) {
  uint64_t number = 0;
  for (unsigned shift = 0;;) {
    const uint64_t byte = fixed(1);
    if (shift < 64) number |= (byte & 0x7FU) << shift;
    shift += 7;
    if ((byte & 0x80U) != 0) continue;
    const bool negative = is_signed && (byte & 0x40U) != 0 && shift < 64;
    return negative ? number | ~uint64_t{0} << shift : number;
  }
}

std::string Cursor::string() {
  std::string text;
  while (const uint64_t byte = fixed(1)) text += static_cast<char>(byte);
  return text;
}

Cursor Cursor::block(size_t bytes) {
  require(bytes);
  at_ += bytes;
  return {*section_, at_ - bytes, at_};
}

}  // namespace warplab::sim::dwarf
