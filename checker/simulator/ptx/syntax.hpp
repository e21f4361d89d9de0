// A PTX module as it is written. Nothing here knows what an instruction means.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::ptx {

class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : uint8_t {
    Name,     // a register, variable, function or label, plus `value`
    Integer,  // `value`
    Float,    // `value` has the bits of a float
    Double,   // `value` has the bits of a double
    Address,  // [parts], of which a texture fetch has two
    List,     // {parts} or (parts)
    Pair,     // parts[0]|parts[1]
  };

  Kind kind = Kind::Integer;
  std::string name;
  uint64_t value = 0;
  bool negated = false;  // by ! or -
  std::vector<Operand> parts;
};

// An entry of Module::places.
struct Place {
  int file = 0;
  int line = 0;
  int inlined_at = -1;  // the place of the call, if this code was inlined
};

struct Instruction {
  std::string opcode;  // with its modifiers: "ld.global.v2.f32"
  std::string guard;
  bool guard_negated = false;
  std::vector<Operand> operands;
  int scope = 0;
  int place = -1;
  bool place_is_a_guess = false;  // the compiler gave it no line, so it has that of the code above
};

// An element of an initialiser: a number, or an address that is known only once it is loaded.
struct Initial {
  Operand value;
  int byte = -1;  // which byte of the address, where the element holds only one
};

struct Variable {
  std::string name;
  std::string space;  // "reg", "global", "shared", ...
  std::string type;   // "b32", "pred", ...
  uint64_t element_size = 0;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool numbered = false;  // %r<8> declares %r0 to %r7
  bool external = false;
  bool managed = false;
  int scope = 0;
  std::vector<Initial> initial;
  // The offset and size of each part that may be reached, if there are gaps between them.
  std::vector<std::pair<uint64_t, uint64_t>> pieces;
};

struct Label {
  std::string name;
  int scope = 0;
  size_t instruction = 0;
  std::vector<std::string> targets;  // of a .branchtargets list
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool defined = false;
  uint64_t max_threads = 0;  // from __launch_bounds__, or 0
  bool uses_clusters = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Instruction> instructions;
  std::vector<int> scope_parents{-1};  // braces open a scope, inside which names may be reused
};

struct Module {
  bool debug = false;
  std::map<int, std::string> files;
  std::vector<Place> places;
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

// Throws SyntaxError, naming the line.
Module parse(std::string_view text);

}  // namespace warplab::ptx
