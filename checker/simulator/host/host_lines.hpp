// Which line of the user's host code made a call.
#pragma once

#include <vector>

#include "simulator/program/program.hpp"

namespace warplab::sim {

class CallStack {
 public:
  // Quick; the looking up is left to line().
  static CallStack here();

  // From a signal handler, for the instruction at that address.
  static CallStack at_fault(void* instruction);

  // Makes line() quick for all of them, which is faster than looking them up one by one.
  static void look_up(const std::vector<const CallStack*>& stacks);

  // The innermost line that is the user's own. Its file is "" if there is none.
  SourceLine line() const;

  // The variable in "cudaMalloc(&name, ...)" on that line, or else where the line is.
  ArrayName allocation_name() const;
  // The source text of that line.
  std::string text() const;

  bool operator<(const CallStack& other) const { return frames_ < other.frames_; }

 private:
  std::vector<void*> frames_;
};

}  // namespace warplab::sim
