// Recognises text that quotes the code of a solution.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace warplab {

class SolutionLines {
 public:
  // The lines of these labs' steps and references, except those that their starters or headers
  // have too, and those that are so short that anyone would write them.
  explicit SolutionLines(const std::vector<std::string>& labs);

  // The first of them that the text has, or "". Spacing is ignored.
  std::string quoted_in(const std::string& text) const;

  size_t count() const { return lines_.size(); }

 private:
  std::set<std::string> lines_;
};

}  // namespace warplab
