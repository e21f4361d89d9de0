// Which line of the user's host code made a call.
#pragma once

#include <vector>

#include "simulator/program/program.hpp"

namespace warplab::sim {

class CallStack {
 public:
  // Quick; the looking up is left to line().
  static CallStack here();

  // The innermost line that is the user's own. Its file is "" if there is none.
  SourceLine line() const;

  // The variable in "cudaMalloc(&name, ...)" on that line, or else where the line is.
  ArrayName allocation_name() const;

 private:
  std::vector<void*> frames_;
};

}  // namespace warplab::sim
