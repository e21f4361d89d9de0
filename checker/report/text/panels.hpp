// Small tables with a title, laid out side by side as far as the terminal's width allows.
#pragma once

#include <string>
#include <vector>

#include "report/text/style.hpp"

namespace warplab {

struct Panel {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // of cells, which may be coloured

  // The title, and then the rows with each column aligned to the right.
  std::vector<std::string> lines() const;
  size_t width() const;
};

// The columns that are left for a panel, if that many stand side by side.
size_t panel_room(size_t side_by_side);

// Each row of panels has a blank line before it.
std::string panels_text(const std::vector<Panel>& panels);

}  // namespace warplab
