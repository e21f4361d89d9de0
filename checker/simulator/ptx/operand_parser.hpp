// The part of the PTX parser that reads numbers, operands and initializers.
#pragma once

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {

uint64_t parse_integer(Lexer& lexer);
Operand parse_operand(Lexer& lexer);

// What follows the = of a variable, with nested braces flattened.
std::vector<Initial> parse_initialiser(Lexer& lexer);

}  // namespace warplab::ptx
