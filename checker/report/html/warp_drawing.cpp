#include "report/html/warp_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/gpu/banks.hpp"
#include "report/html/templates.hpp"
#include "report/words/basic_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Kind = WarpSample::Kind;

constexpr int kCell = 22;
constexpr int kMargin = 84;  // for the rows' labels

class Canvas {
 public:
  explicit Canvas(DrawingColours colours) : colours_(colours) {}

  // On a page, `role` picks the colour: "used" or "wasted".
  void box(int x, int y, int width, int height, double shade, const std::string& role = "") {
    boxes_.emplace_back(Fields{{"x", std::to_string(x)},
                               {"y", std::to_string(y)},
                               {"width", std::to_string(width)},
                               {"height", std::to_string(height)},
                               {"shade", fmt::to_string(shade)},
                               {"class", unless_empty(colours_ == DrawingColours::Own ? "" : role)},
                               {"outline", shade > 0 ? "1" : "0.35"}});
    width_ = std::max(width_, x + width + 1);
    height_ = std::max(height_, y + height + 1);
  }

  void text(int x, int y, const std::string& words, const char* anchor = "middle") {
    labels_.emplace_back(Fields{
        {"x", std::to_string(x)}, {"y", std::to_string(y)}, {"anchor", anchor}, {"text", words}});
  }

  // A row of 32 empty cells.
  void row(int index, const std::string& label) {
    text(kMargin - 6, kCell * index + 15, label, "end");
    for (int column = 0; column < 32; ++column)
      box(kMargin + kCell * column, kCell * index, kCell, kCell, 0);
  }

  void fill_cells(int index, int column, int count, const std::string& words,
                  const std::string& role = "used") {
    box(kMargin + kCell * column, kCell * index, kCell * count, kCell, 0.28, role);
    text(kMargin + kCell * column + kCell / 2, kCell * index + 15, words);
  }

  Drawing finish(const std::string& caption) const {
    return {render("warp.svg", {{"caption", replace_all(caption, "`", "")},
                                {"width", std::to_string(width_ + 1)},
                                {"height", std::to_string(height_ + 1)},
                                {"own_colours", colours_ == DrawingColours::Own},
                                {"boxes", boxes_},
                                {"labels", labels_}}),
            caption};
  }

 private:
  DrawingColours colours_;
  FieldList boxes_;
  FieldList labels_;
  int width_ = 0;
  int height_ = 0;
};

std::string who(const WarpSample& sample) {
  return fmt::format("Warp {} of block {}", sample.warp, sample.block);
}

std::string lanes_words(const std::vector<int>& lanes) {
  if (lanes.size() == 1) return fmt::format("lane {}", lanes[0]);
  if (lanes.back() - lanes[0] + 1 == static_cast<int>(lanes.size()))
    return fmt::format("lanes {}–{}", lanes[0], lanes.back());
  return counted(lanes.size(), "lane");
}

Drawing over_sectors(const WarpSample& sample, Canvas& canvas) {
  constexpr int kByte = 5;
  std::map<int64_t, std::vector<int>> sectors;
  for (int lane = 0; lane < 32; ++lane) {
    if (sample.has(lane)) sectors[sample.offsets[lane] / kSectorBytes].push_back(lane);
  }

  int index = 0;
  size_t used = 0;
  for (const auto& [sector, lanes] : sectors) {
    const int x = index % 4 * (kSectorBytes * kByte + 24);
    const int y = index++ / 4 * 40;
    canvas.text(x, y + 11, fmt::format("byte {}: {}", sector * kSectorBytes, lanes_words(lanes)),
                "start");
    canvas.box(x, y + 15, kSectorBytes * kByte, 16, 0);
    std::set<int64_t> starts;
    for (const int lane : lanes) starts.insert(sample.offsets[lane] % kSectorBytes);
    for (const int64_t start : starts)
      canvas.box(x + kByte * static_cast<int>(start), y + 15, kByte * sample.size, 16, 0.65,
                 "used");
    used += starts.size() * sample.size;
  }
  const char* verb = sample.kind == Kind::GlobalStore ? "stores to" : "reads";
  const char* cost =
      sample.kind == Kind::Constant ? " Constant memory serves each different word in turn." : "";
  return canvas.finish(fmt::format(
      "{} {} {}. Each box is a sector of 32 bytes. The request touches {}, and uses the "
      "{} that are shaded.{}",
      who(sample), verb, array_words(sample.array), counted(sectors.size(), "sector"),
      counted(used, "byte"), cost));
}

Drawing over_banks(const WarpSample& sample, Canvas& canvas) {
  const BankRequest request{sample.offsets, sample.lanes, sample.size,
                            sample.kind == Kind::SharedLoad};
  const int phase = lanes_per_phase(request);

  canvas.text(kMargin - 6, 15, "bank", "end");
  for (int bank = 0; bank < kBanks; ++bank)
    canvas.text(kMargin + kCell * bank + kCell / 2, 15, std::to_string(bank));
  constexpr int kMostWavefronts = 8;
  int rows = 0;
  for (int first = 0; first < 32; first += phase) {
    std::map<int64_t, std::vector<int>> words;
    for (int lane = first; lane < first + phase; ++lane) {
      if (sample.has(lane)) words[sample.offsets[lane] / kBankBytes].push_back(lane);
    }
    std::array<int, kBanks> depth{};
    const int earlier = rows;
    for (const auto& [word, lanes] : words) {
      const auto bank = static_cast<int>(word % kBanks);
      const int row = earlier + ++depth.at(bank);
      if (row > rows && row <= kMostWavefronts) canvas.row(row, fmt::format("wavefront {}", row));
      rows = std::max(rows, row);
      if (row > kMostWavefronts) continue;
      canvas.fill_cells(row, bank, std::max(sample.size / kBankBytes, 1),
                        std::to_string(lanes[0]) + (lanes.size() > 1 ? "+" : ""),
                        depth.at(bank) > 1 ? "wasted" : "used");
    }
  }
  const int fewest = bank_cost(request).fewest;
  return canvas.finish(fmt::format(
      "{} {} {}. This takes {}{}{}. Each cell shows the lane that uses that bank, and + means that "
      "other lanes use the same word.",
      who(sample), request.load ? "loads from" : "stores to", array_words(sample.array),
      counted(rows, "wavefront"), rows > fewest ? fmt::format(" instead of {}", fewest) : "",
      rows > kMostWavefronts ? fmt::format(", of which the first {} are drawn", kMostWavefronts)
                             : ""));
}

Drawing at_branch(const WarpSample& sample, Canvas& canvas) {
  canvas.row(0, "one path");
  canvas.row(1, "the other");
  std::array<int, 2> counts{};
  for (int lane = 0; lane < 32; ++lane) {
    if (!sample.has(lane)) continue;
    const int way = static_cast<int>(sample.taken >> static_cast<unsigned>(lane) & 1U);
    ++counts.at(way);
    canvas.fill_cells(way, lane, 1, std::to_string(lane));
  }
  return canvas.finish(
      fmt::format("{} splits here, with {} on one path and {} on the other. Each group is idle "
                  "while the other runs.",
                  who(sample), counted(counts[0], "lane"), counts[1]));
}

}  // namespace

Drawing draw(const WarpSample& sample, DrawingColours colours) {
  Canvas canvas(colours);
  if (sample.kind == Kind::Branch) return at_branch(sample, canvas);
  const bool shared = sample.kind == Kind::SharedLoad || sample.kind == Kind::SharedStore;
  return shared ? over_banks(sample, canvas) : over_sectors(sample, canvas);
}

}  // namespace warplab
