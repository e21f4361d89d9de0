#include "report/text/mismatch_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

struct Span {
  int begin;
  int end;
};

Span around(int centre, int size, int low, int high) {
  const int begin = std::clamp(centre - size / 2, low, std::max(low, high - size));
  return {begin, std::min(begin + size, high)};
}

}  // namespace

std::string mismatch_text(const Mismatch& mismatch, const Style& style) {
  const Comparison& c = mismatch.comparison;
  const Shape shape = c.output.shape;
  const Position first = c.first_wrong();
  const bool bytes = c.output.element == Element::U8;
  const int width = bytes ? 5 : 11;
  const int slice = first.row / shape.height * shape.height;
  const Span xs = around(first.x, bytes ? 8 : 3, 0, shape.width);
  const Span rows = around(first.row, 7, std::max(slice, c.first_row),
                           std::min(slice + shape.height, c.first_row + c.rows));
  const int side = std::max(11, (width + 1) * (xs.end - xs.begin));

  std::string text = "  The smallest failing case is " + mismatch.case_name;
  if (shape.depth > 1) text += fmt::format(", at z = {}", first.row / shape.height);
  if (c.output.channels > 1) text += fmt::format(", in channel {}", first.channel);
  text += " (* wrong, . never written):\n\n";

  std::string header;
  for (int x = xs.begin; x < xs.end; ++x) header += fmt::format("{:>{}} ", x, width);
  text += fmt::format("         {:<{}} │ yours\n", "  expected", side);
  text += style.faint(fmt::format("    y\\x  {:<{}} │{}", header, side, header)) + "\n";
  const auto number = [&](double value) {
    return fmt::format("{:>{}.{}g}", value, width, bytes ? 4 : 6);
  };
  for (int row = rows.begin; row < rows.end; ++row) {
    std::string expected;
    std::string actual;
    for (int x = xs.begin; x < xs.end; ++x) {
      const size_t i = c.index({x, row, first.channel});
      expected += number(c.expected[i]) + " ";
      if (c.marks[i] == Mark::Right) actual += number(c.actual[i]) + " ";
      if (c.marks[i] == Mark::Wrong) actual += style.bad(number(c.actual[i]) + "*");
      if (c.marks[i] == Mark::Unwritten) actual += style.bad(fmt::format("{:>{}}*", ".", width));
    }
    text += fmt::format("{}  {:<{}} │{}\n", style.faint(fmt::format("{:>7}", row - slice)),
                        expected, side, actual);
  }
  return text;
}

}  // namespace warplab
