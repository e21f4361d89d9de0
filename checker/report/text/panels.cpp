#include "report/text/panels.hpp"

#include <algorithm>

namespace warplab {
namespace {

constexpr size_t kPanelMargin = 2;
constexpr size_t kPanelGap = 3;

std::string side_by_side_text(const std::vector<std::string>& lines) {
  std::string text = "\n";
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

}  // namespace

std::vector<std::string> Panel::lines() const {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::vector<std::string> all;
  if (!title.empty()) all.push_back(title);
  for (const std::vector<std::string>& row : rows) {
    std::string& line = all.emplace_back();
    for (size_t i = 0; i < row.size(); ++i)
      line += std::string(widths[i] - columns_of(row[i]) + (i > 0 ? 1 : 0), ' ') + row[i];
  }
  return all;
}

size_t Panel::width() const {
  size_t widest = 0;
  for (const std::string& line : lines()) widest = std::max(widest, columns_of(line));
  return widest;
}

size_t panel_room(size_t side_by_side) {
  return (text_width() - kPanelMargin + kPanelGap) / side_by_side - kPanelGap;
}

std::string panels_text(const std::vector<Panel>& panels) {
  std::string text;
  std::vector<std::string> lines;
  size_t column = kPanelMargin;
  for (const Panel& panel : panels) {
    if (!lines.empty() && column + panel.width() > text_width()) {
      text += side_by_side_text(lines);
      lines.clear();
      column = kPanelMargin;
    }
    const std::vector<std::string> own = panel.lines();
    lines.resize(std::max(lines.size(), own.size()));
    for (size_t i = 0; i < own.size(); ++i)
      lines[i] += std::string(column - columns_of(lines[i]), ' ') + own[i];
    column += panel.width() + kPanelGap;
  }
  return lines.empty() ? text : text + side_by_side_text(lines);
}

}  // namespace warplab
