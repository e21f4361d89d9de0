#include "report/text/roofline_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "report/text/fitted_table.hpp"
#include "report/words/performance_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kRateLabelWidth = 9;

LogAxis axis_around(const std::vector<double>& values) {
  constexpr double kMargin = 1.25;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {static_cast<int>(std::floor(std::log10(*least / kMargin))),
          static_cast<int>(std::ceil(std::log10(*most * kMargin)))};
}

class CharacterChart {
 public:
  explicit CharacterChart(const Roofline& roofline)
      : x_(intensity_axis(roofline)),
        y_(rate_axis(roofline)),
        rows_per_decade_(std::max(1, kMostRows / (y_.high - y_.low))),
        columns_(std::min(kMostColumns, text_width() - kRateLabelWidth - 6)),
        cells_((y_.high - y_.low) * rows_per_decade_ + 1, std::vector<std::string>(columns_, " ")) {
  }

  void draw_roof(double peak, double bandwidth) {
    for (size_t column = 0; column < columns_; ++column) {
      const double slope =
          bandwidth * x_.value_at(static_cast<double>(column) / static_cast<double>(columns_ - 1));
      if (y_.place_of(slope) >= 0) row_of(std::min(slope, peak))[column] = slope < peak ? "·" : "─";
    }
  }

  // A mark whose place is taken goes beside it.
  void mark(const RooflinePoint& point, const std::string& text) {
    std::vector<std::string>& row = row_of(point.rate());
    auto column = column_of(point.intensity());
    while (row[column] != " " && row[column] != "·" && row[column] != "─")
      column = (column + 1) % columns_;
    row[column] = text;
  }

  std::string text() const {
    std::string text;
    for (auto row = static_cast<int>(cells_.size()) - 1; row >= 0; --row) {
      const bool is_labelled = row % rows_per_decade_ == 0;
      const int exponent = y_.low + row / rows_per_decade_;
      const std::string line =
          fmt::format("{:>{}} {}{}", is_labelled ? rate_text(std::pow(10, exponent)) : "",
                      kRateLabelWidth, is_labelled ? "┤" : "│", join(cells_[row], ""));
      text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    std::vector<std::string> axis(columns_, "─");
    std::string labels;
    for (int exponent = x_.low; exponent <= x_.high; ++exponent) {
      const size_t column = column_of(std::pow(10, exponent));
      const std::string label = fmt::format("{:g}", std::pow(10, exponent));
      const size_t start = kRateLabelWidth + 2 + column - label.size() / 2;
      axis[column] = "┬";
      if (start > labels.size()) labels += std::string(start - labels.size(), ' ') + label;
    }
    return fmt::format("{}{:>{}} └{}\n{}\n", text, "", kRateLabelWidth, join(axis, ""), labels);
  }

 private:
  static constexpr int kMostRows = 12;
  static constexpr size_t kMostColumns = 61;

  std::vector<std::string>& row_of(double rate) {
    return cells_.at(std::lround(y_.place_of(rate) * static_cast<double>(cells_.size() - 1)));
  }
  size_t column_of(double intensity) const {
    return std::lround(x_.place_of(intensity) * static_cast<double>(columns_ - 1));
  }

  LogAxis x_;
  LogAxis y_;
  int rows_per_decade_;
  size_t columns_;
  std::vector<std::vector<std::string>> cells_;  // the lowest row first
};

}  // namespace

double LogAxis::place_of(double value) const { return (std::log10(value) - low) / (high - low); }

double LogAxis::value_at(double place) const { return std::pow(10, low + place * (high - low)); }

LogAxis intensity_axis(const Roofline& roofline) {
  std::vector<double> values;
  for (const RooflinePoint& point : roofline.points) {
    const double corner = point.peak / roofline.bandwidth;
    values.insert(values.end(), {point.intensity(), corner / 4, corner * 2});
  }
  return axis_around(values);
}

LogAxis rate_axis(const Roofline& roofline) {
  std::vector<double> values;
  for (const RooflinePoint& point : roofline.points)
    values.insert(values.end(), {point.rate(), point.peak / 10, point.peak});
  return axis_around(values);
}

std::string point_mark(const Roofline& roofline, size_t index) {
  constexpr std::array kMarks{"S", "Y", "R"};
  const RooflinePoint::Role role = roofline.points.at(index).role;
  return role == RooflinePoint::Role::Kernel ? std::to_string(index + 1)
                                             : kMarks.at(static_cast<size_t>(role));
}

std::string roofline_text(const Roofline& roofline, const Style& style) {
  CharacterChart chart(roofline);
  for (const RooflinePoint& point : roofline.points)
    chart.draw_roof(point.peak, roofline.bandwidth);
  WordTable table = roofline_table(roofline);
  for (size_t i = 0; i < roofline.points.size(); ++i) {
    chart.mark(roofline.points[i], style.bold(point_mark(roofline, i)));
    table.rows[i][0].insert(0, point_mark(roofline, i) + "  ");
  }
  const char* unit = roofline_unit(roofline);
  return fmt::format(
      "\n  {}\n{}\n{}{}{}\n{}\n{}", style.bold("Roofline (estimated)"),
      paragraph(roofline_words(roofline), 2),
      style.faint(fmt::format("  {} per second", unit)) + "\n", chart.text(),
      style.faint(fmt::format("{:{}}{} per byte of DRAM", "", kRateLabelWidth + 2, unit)) + "\n",
      figures_table(table.headings, table.rows, style),
      paragraph(roofline_reading_words(roofline), 2));
}

}  // namespace warplab
