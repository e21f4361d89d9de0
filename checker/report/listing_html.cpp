#include "report/listing_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compile/source.hpp"
#include "report/explanation_text.hpp"
#include "report/markup.hpp"
#include "report/warp_drawing.hpp"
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

std::string row_cells(int number, const std::string& code, double share) {
  const bool costs = share >= 0.005;
  return fmt::format(
      R"(<span class="number">{}</span><span class="share">{}</span><span class="cost">{}</span><span>{}</span>)",
      number, costs ? fmt::format("{:.0f}%", 100 * share) : "",
      costs ? fmt::format(R"(<span class="bar" style="width:{:.0f}%"></span>)", 100 * share) : "",
      escaped(code));
}

std::string details_of(const LaunchProfile& launch, const LineProfile& line) {
  std::string html = "<ul>";
  for (const Column& column : columns_for(launch)) {
    const std::string cell = column.cell(line.counters, launch.blocks() * launch.warps_a_block());
    if (!cell.empty()) html += fmt::format("<li>{}: <b>{}</b></li>", column.meaning, cell);
  }
  html += "</ul>";
  for (const WarpSample& sample : line.samples) {
    const Drawing drawing = draw(sample);
    html += fmt::format(
        R"(<figure><figcaption>{}</figcaption><div class="scrolls" tabindex="0">{}</div></figure>)",
        escaped(drawing.caption), drawing.svg);
  }
  return html;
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

std::string listing_html(const LaunchProfile& launch, size_t number,
                         const std::vector<Cause>& causes, const DeviceProfile& device) {
  constexpr int kContext = 4;  // lines on each side of one that ran
  const std::vector<double> shares = shares_of(launch, device);
  std::string html = fmt::format("<h2>{}</h2><p>{}</p>\n", escaped(launch.kernel),
                                 escaped(launch_words(launch, device)));
  std::vector<std::string> source;
  int next = 1;
  const auto code_at = [&](int line) {
    return line >= 1 && line <= static_cast<int>(source.size()) ? source[line - 1] : "";
  };
  const auto add_plain_rows = [&](int end) {
    for (; next < std::min(end, static_cast<int>(source.size()) + 1); ++next)
      html += "<div class=\"row\">" + row_cells(next, code_at(next), 0) + "</div>\n";
  };
  for (size_t i = 0; i < launch.lines.size(); ++i) {
    const LineProfile& line = launch.lines[i];
    if (i == 0 || line.file != launch.lines[i - 1].file) {
      source = lines_of(line.file);
      next = 1;
      html += fmt::format(
          R"(<p class="faint">{}, with each line's estimated share of the cost. Open a line for its counters.</p>)",
          escaped(fs::path(line.file).filename().string()));
    }
    next = std::max(next, line.line - kContext);
    add_plain_rows(line.line);
    const auto names_it = [&](const Cause& cause) {
      return cause.kernel == launch.kernel && cause.file == line.file && cause.line == line.line;
    };
    html += fmt::format(
        "<details{}><summary class=\"row\" id=\"{}\">{}</summary><div "
        "class=\"inside\">{}</div></details>\n",
        std::any_of(causes.begin(), causes.end(), names_it) ? " open" : "",
        anchor_of(launch, number, line.file, line.line),
        row_cells(line.line, code_at(line.line), shares[i]), details_of(launch, line));
    next = line.line + 1;
    const bool more = i + 1 < launch.lines.size() && launch.lines[i + 1].file == line.file;
    add_plain_rows(more ? std::min(next + kContext, launch.lines[i + 1].line) : next + 1);
  }
  return html;
}

}  // namespace warplab
