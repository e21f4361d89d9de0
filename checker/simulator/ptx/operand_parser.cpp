#include "simulator/ptx/operand_parser.hpp"

#include <cctype>
#include <cstdlib>
#include <cstring>

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int kDeepestNesting = 8;

bool is_number(std::string_view token) {
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0;
}

Operand number(Lexer& lexer) {
  if (!is_number(lexer.peek())) lexer.fail("expected a number");
  const std::string text(lexer.take());
  const int prefix = text.size() > 2 && text[0] == '0' ? std::tolower(text[1]) : 0;
  if (prefix == 'f' || prefix == 'd') {
    return {prefix == 'f' ? Kind::Float : Kind::Double, "", std::strtoull(&text[2], nullptr, 16)};
  }
  if (prefix == 'b') return {Kind::Integer, "", std::strtoull(&text[2], nullptr, 2)};
  if (prefix == 'x' || text.find_first_of(".eE") == std::string::npos) {
    return {Kind::Integer, "", std::strtoull(text.c_str(), nullptr, 0)};
  }
  const double value = std::strtod(text.c_str(), nullptr);
  Operand real{Kind::Double};
  std::memcpy(&real.value, &value, sizeof value);
  return real;
}

void negate(Operand& operand) {
  if (operand.kind == Kind::Integer) {
    operand.value = 0 - operand.value;
  } else if (operand.kind == Kind::Float || operand.kind == Kind::Double) {
    operand.value ^= uint64_t{1} << (operand.kind == Kind::Float ? 31U : 63U);
  } else {
    operand.negated = true;
  }
}

Operand operand_at(Lexer& lexer, int depth);

Operand group(Lexer& lexer, Kind kind, std::string_view closer, int depth) {
  Operand result{kind};
  while (!lexer.accept(closer)) {
    if (!result.parts.empty()) lexer.expect(",");
    result.parts.push_back(operand_at(lexer, depth + 1));
  }
  return result;
}

Operand term(Lexer& lexer, int depth) {
  if (depth > kDeepestNesting) lexer.fail("operands are nested too deeply");
  if (lexer.accept("[")) return group(lexer, Kind::Address, "]", depth);
  if (lexer.accept("{")) return group(lexer, Kind::List, "}", depth);
  if (lexer.accept("(")) return group(lexer, Kind::List, ")", depth);
  if (lexer.accept("-") || lexer.accept("!")) {
    Operand inner = term(lexer, depth + 1);
    negate(inner);
    return inner;
  }
  if (is_number(lexer.peek())) return number(lexer);
  Operand name{Kind::Name, std::string(lexer.take())};
  if (name.name.size() == 1 && name.name != "_" &&
      std::isalpha(static_cast<unsigned char>(name.name[0])) == 0) {
    lexer.fail("expected an operand before this");
  }
  return name;
}

void add_offsets(Lexer& lexer, Operand& base) {
  while (lexer.peek() == "+" || lexer.peek() == "-") {
    lexer.accept("+");
    base.value += parse_integer(lexer);
  }
}

Operand operand_at(Lexer& lexer, int depth) {
  Operand first = term(lexer, depth);
  add_offsets(lexer, first);
  if (!lexer.accept("|")) return first;
  Operand pair{Kind::Pair};
  pair.parts = {std::move(first), term(lexer, depth + 1)};
  return pair;
}

// A number, `name+4` or `generic(name)+4`.
Operand initial_value(Lexer& lexer) {
  if (!lexer.accept("generic")) return operand_at(lexer, 0);
  lexer.expect("(");
  Operand address = operand_at(lexer, 0);
  lexer.expect(")");
  add_offsets(lexer, address);
  return address;
}

}  // namespace

uint64_t parse_integer(Lexer& lexer) {
  const bool negative = lexer.accept("-");
  const uint64_t value = number(lexer).value;
  return negative ? 0 - value : value;
}

Operand parse_operand(Lexer& lexer) { return operand_at(lexer, 0); }

std::vector<Initial> parse_initialiser(Lexer& lexer) {
  std::vector<Initial> elements;
  int depth = 0;
  do {
    if (lexer.accept("{")) {
      ++depth;
    } else if (depth > 0 && lexer.accept("}")) {
      --depth;
    } else if (!lexer.accept(",")) {
      Initial element{initial_value(lexer)};
      // 0xFF00(generic(name)) is the second byte of an address.
      if (element.value.value != 0 && lexer.accept("(")) {
        element.byte = __builtin_ctzll(element.value.value) / 8;
        element.value = initial_value(lexer);
        lexer.expect(")");
      }
      elements.push_back(std::move(element));
    }
  } while (depth > 0);
  return elements;
}

}  // namespace warplab::ptx
