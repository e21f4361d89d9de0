// One section of a hints.md. docs/adding-a-lab.md gives the format.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct HintTopic {
  std::string key;  // "race", "target 2", "stretch"
  std::string title;
  std::vector<std::string> levels;  // from a nudge to the lines of code
};

}  // namespace warplab
