#include "report/html/listing_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "judge/compile/source.hpp"
#include "report/html/warp_drawing.hpp"
#include "report/text/explanation_text.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Each line's share of all the time that the launch asks of the GPU's parts.
std::vector<double> shares_of(const LaunchProfile& launch, const DeviceProfile& device) {
  LaunchProfile part = launch;
  const auto demand = [&](std::vector<LineProfile> lines) {
    part.lines = std::move(lines);
    const std::array<double, kLimits> limits = estimate(part, device).limit_us;
    return std::accumulate(limits.begin(), limits.end(), 0.0);
  };
  const double idle = demand({});
  std::vector<double> shares;
  shares.reserve(launch.lines.size());
  for (const LineProfile& line : launch.lines)
    shares.push_back(std::max(0.0, demand({line}) - idle));
  const double sum = std::accumulate(shares.begin(), shares.end(), 1e-12);
  for (double& share : shares) share /= sum;
  return shares;
}

FieldList counter_fields(const LaunchProfile& launch, const LineProfile& line) {
  FieldList counters;
  for (const Column& column : columns_for(launch)) {
    const std::string cell = column.cell(line.counters, launch.blocks() * launch.warps_per_block());
    if (!cell.empty()) counters.emplace_back(Fields{{"meaning", column.meaning}, {"value", cell}});
  }
  return counters;
}

Fields drawing_fields(const WarpSample& sample) {
  const Drawing drawing = draw(sample, DrawingColours::FromPage);
  return {{"caption", drawing.caption}, {"svg", drawing.svg}};
}

}  // namespace

std::string anchor_of(const LaunchProfile& launch, size_t number, const std::string& file,
                      int line) {
  for (size_t i = 0; i < launch.lines.size(); ++i) {
    if (launch.lines[i].file == file && launch.lines[i].line == line)
      return fmt::format("line-{}-{}", number, i);
  }
  return "";
}

Fields listing_fields(const LaunchProfile& launch, size_t number, const std::vector<Cause>& causes,
                      const DeviceProfile& device) {
  constexpr int kContext = 4;  // lines on each side of one that ran
  const std::vector<double> shares = shares_of(launch, device);
  FieldList rows;
  std::vector<std::string> source;
  int next = 1;
  const auto code_at = [&](int line) {
    return line >= 1 && line <= static_cast<int>(source.size()) ? source[line - 1] : "";
  };
  const auto add_plain_rows = [&](int end) {
    for (; next < std::min(end, static_cast<int>(source.size()) + 1); ++next)
      rows.emplace_back("plain", Fields{{"number", std::to_string(next)}, {"code", code_at(next)}});
  };
  for (size_t i = 0; i < launch.lines.size(); ++i) {
    const LineProfile& line = launch.lines[i];
    if (i == 0 || line.file != launch.lines[i - 1].file) {
      source = lines_of(line.file);
      next = 1;
      rows.emplace_back("new_file", fs::path(line.file).filename().string());
    }
    next = std::max(next, line.line - kContext);
    add_plain_rows(line.line);
    const auto names_it = [&](const Cause& cause) {
      return cause.kernel == launch.kernel && cause.file == line.file && cause.line == line.line;
    };
    const std::string share = shares[i] >= 0.005 ? fmt::format("{:.0f}", 100 * shares[i]) : "";
    rows.emplace_back("ran", Fields{{"open", std::any_of(causes.begin(), causes.end(), names_it)},
                                    {"id", anchor_of(launch, number, line.file, line.line)},
                                    {"number", std::to_string(line.line)},
                                    {"code", code_at(line.line)},
                                    {"share", unless_empty(share)},
                                    {"counters", counter_fields(launch, line)},
                                    {"drawings", field_list(line.samples, drawing_fields)}});
    next = line.line + 1;
    const bool more = i + 1 < launch.lines.size() && launch.lines[i + 1].file == line.file;
    add_plain_rows(more ? std::min(next + kContext, launch.lines[i + 1].line) : next + 1);
  }
  return {{"kernel", launch.kernel}, {"launch", launch_words(launch, device)}, {"lines", rows}};
}

}  // namespace warplab
