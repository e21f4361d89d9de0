#include "report/html/roofline_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "report/text/roofline_text.hpp"
#include "report/words/performance_words.hpp"

namespace warplab {
namespace {

// The area within the axes, in the units of the template's viewBox.
constexpr double kPlotLeft = 62;
constexpr double kPlotRight = 500;
constexpr double kPlotTop = 14;
constexpr double kPlotBottom = 300;

std::string coordinate(double value) { return fmt::format("{:.1f}", value); }

class Plot {
 public:
  explicit Plot(const Roofline& roofline)
      : roofline_(roofline), x_(intensity_axis(roofline)), y_(rate_axis(roofline)) {}

  FieldList x_ticks() const {
    FieldList ticks;
    for (int exponent = x_.low; exponent <= x_.high; ++exponent) {
      const double value = std::pow(10, exponent);
      ticks.emplace_back(
          Fields{{"x", coordinate(x_of(value))}, {"text", fmt::format("{:g}", value)}});
    }
    return ticks;
  }

  FieldList y_ticks() const {
    FieldList ticks;
    for (int exponent = y_.low; exponent <= y_.high; ++exponent) {
      const double value = std::pow(10, exponent);
      ticks.emplace_back(Fields{{"y", coordinate(y_of(value))}, {"text", rate_text(value)}});
    }
    return ticks;
  }

  // The highest roof comes first. Its name stands above it, and the others' names below them.
  FieldList roofs() const {
    std::set<std::pair<double, Roof>, std::greater<>> peaks;
    for (const RooflinePoint& point : roofline_.points) peaks.emplace(point.peak, point.roof);
    FieldList roofs;
    for (const auto& [peak, roof] : peaks) {
      const double start = slope_start();
      roofs.emplace_back(
          Fields{{"start_x", coordinate(x_of(start))},
                 {"start_y", coordinate(y_of(start * roofline_.bandwidth))},
                 {"corner_x", coordinate(x_of(peak / roofline_.bandwidth))},
                 {"y", coordinate(y_of(peak))},
                 {"label_y", coordinate(y_of(peak) + (roofs.empty() ? -6 : 15))},
                 {"text", fmt::format("{}, {}/s", roof_words(roof), rate_text(peak))}});
    }
    return roofs;
  }

  Fields slope_label() const {
    const double start = slope_start();
    const double rise = y_of(10 * roofline_.bandwidth) - y_of(roofline_.bandwidth);
    return {{"x", coordinate(x_of(start))},
            {"y", coordinate(y_of(start * roofline_.bandwidth))},
            {"angle", coordinate(std::atan2(rise, x_of(10) - x_of(1)) * 180 / M_PI)},
            {"text", fmt::format("DRAM, {:.0f} GB/s", roofline_.bandwidth / 1000)}};
  }

  // Each label stands beside its point, and moves down until it is clear of the labels above it.
  FieldList points() const {
    constexpr std::array kClasses{"starter", "yours", "reference", "yours"};
    constexpr double kLabelHeight = 15;
    constexpr double kLabelWidth = 110;
    std::vector<RooflinePoint> points = roofline_.points;
    std::stable_sort(points.begin(), points.end(),
                     [](const auto& a, const auto& b) { return a.rate() > b.rate(); });
    std::vector<std::pair<double, double>> labels;
    FieldList fields;
    for (const RooflinePoint& point : points) {
      const double x = x_of(point.intensity());
      double label_y = y_of(point.rate()) + 12;
      for (const auto& [other_x, other_y] : labels) {
        if (std::abs(other_x - x) < kLabelWidth)
          label_y = std::max(label_y, other_y + kLabelHeight);
      }
      labels.emplace_back(x, label_y);
      const bool goes_left = x + kLabelWidth > kPlotRight;
      const double roof = point.rate() / roofline_.share_of_roof(point);
      fields.emplace_back(Fields{{"class", kClasses.at(static_cast<size_t>(point.role))},
                                 {"radius", point.role == RooflinePoint::Role::Starter ||
                                                    point.role == RooflinePoint::Role::Reference
                                                ? "7.5"
                                                : "5"},
                                 {"x", coordinate(x)},
                                 {"y", coordinate(y_of(point.rate()))},
                                 {"roof_y", coordinate(y_of(roof))},
                                 {"label_x", coordinate(x + (goes_left ? -12 : 12))},
                                 {"label_y", coordinate(label_y)},
                                 {"anchor", goes_left ? "end" : "start"},
                                 {"text", shortened(point.name, 16)}});
    }
    return fields;
  }

 private:
  double x_of(double intensity) const {
    return kPlotLeft + x_.place_of(intensity) * (kPlotRight - kPlotLeft);
  }
  double y_of(double rate) const {
    return kPlotBottom - y_.place_of(rate) * (kPlotBottom - kPlotTop);
  }
  // The intensity at which the slope enters the plot.
  double slope_start() const {
    return std::max(x_.value_at(0), y_.value_at(0) / roofline_.bandwidth);
  }

  const Roofline& roofline_;
  LogAxis x_;
  LogAxis y_;
};

}  // namespace

Fields roofline_fields(const Roofline& roofline, Prose& prose) {
  const Plot plot(roofline);
  const WordTable table = roofline_table(roofline);
  return {{"about", prose.markup(roofline_words(roofline))},
          {"reading", unless_empty(prose.markup(roofline_reading_words(roofline)))},
          {"unit", roofline_unit(roofline)},
          {"x_ticks", plot.x_ticks()},
          {"y_ticks", plot.y_ticks()},
          {"roofs", plot.roofs()},
          {"slope", plot.slope_label()},
          {"points", plot.points()},
          {"table", figures_table_fields(table.headings, table.rows)}};
}

}  // namespace warplab
