// The scopes and variables of the user's functions, and the markers that follow them through a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/trace/type_layout.hpp"

namespace warplab::sim {

// A function, an inlined call of one, or a block in braces.
struct DebugScope {
  int parent = -1;
  bool is_function = false;  // the variables of its parent cannot be seen from it
  std::string function;
  std::vector<int> variables;
};

struct DebugVariable {
  std::string name;
  int line = 0;  // where it is declared, or 0 for a parameter
  TypeLayout layout;
  bool is_reference = false;  // then `layout` is that of what it refers to
};

// A shared, constant or global array that is declared in device code.
struct DeclaredArray {
  std::string symbol;
  ArrayType type;
};

// An op that is added to a -G build, and that does nothing but tell the observers.
struct Marker {
  enum class Kind : uint8_t {
    Line,        // the lanes run code of the op's line, in the scope `subject`
    EnterScope,  // the variables of the scope `subject` start out unset
    // The variable `subject` now has the value in the op's input, or is stored at that address.
    Value,
    Address,
    Unknown,  // or its value can no longer be known
  };
  Kind kind = Kind::Line;
  int subject = -1;
  uint64_t offset = 0;             // to add to an address
  bool is_loop_increment = false;  // a Line at the `++i` of a loop's header
};

struct DebugTables {
  std::vector<DebugScope> scopes;
  std::vector<DebugVariable> variables;
  std::vector<DeclaredArray> arrays;
  std::vector<Marker> markers;  // a marker op's `mode` is an index into this
};

}  // namespace warplab::sim
