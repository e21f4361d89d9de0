#include "report/html/listing_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "judge/compile/source.hpp"
#include "report/html/cause_drawing.hpp"
#include "report/html/highlight.hpp"
#include "report/words/performance_words.hpp"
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

FieldList counter_fields(const LaunchProfile& launch, const LineProfile& line, Prose& prose) {
  FieldList counters;
  for (const CounterColumn& column : counter_columns(launch)) {
    const std::string cell = column.cell(line.counters, launch.blocks() * launch.warps_per_block());
    if (!cell.empty())
      counters.emplace_back(Fields{{"meaning", prose.markup(column.meaning)}, {"value", cell}});
  }
  return counters;
}

// "ld.global.u8 ×9, mad.lo.s32 ×9, add.s32": the most frequent operations first.
std::string operations_in(const std::vector<std::string>& instructions) {
  std::vector<std::pair<std::string, int>> counts;
  for (const std::string& instruction : instructions) {
    const std::vector<std::string> words = split(instruction, ' ');
    const std::string& operation = words.size() > 1 && words[0][0] == '@' ? words[1] : words[0];
    const auto same = std::find_if(counts.begin(), counts.end(),
                                   [&](const auto& count) { return count.first == operation; });
    ++(same != counts.end() ? *same : counts.emplace_back(operation, 0)).second;
  }
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [operation, count] : counts)
    parts.push_back(count > 1 ? fmt::format("{} ×{}", operation, count) : operation);
  return join(parts, ", ");
}

Field instructions_field(const std::vector<std::string>& instructions) {
  constexpr size_t kMostInstructions = 200;  // an unrolled loop can make thousands from one line
  if (instructions.empty()) return false;
  std::vector<std::string> lines;
  for (size_t i = 0; i < std::min(instructions.size(), kMostInstructions); ++i)
    lines.push_back(highlighted_assembly(instructions[i]));
  if (instructions.size() > lines.size())
    lines.push_back(fmt::format("… and {} more", instructions.size() - lines.size()));
  return Fields{{"count", counted(instructions.size(), "instruction")},
                {"text", join(lines, "\n")}};
}

class Listing {
 public:
  Listing(const LaunchProfile& launch, const Explanation& explanation, Prose& prose)
      : launch_(launch), explanation_(explanation), prose_(prose) {}

  // Adds the line, and the few before it. The lines must come in order.
  void add(const LineProfile& line, const std::string& anchor, double share, bool is_open) {
    if (rows_.empty() || line.file != file_) start_file(line.file);
    add_context_up_to(line.line);
    const auto figure = [&](const WarpSample& sample) { return warp_figure(sample, prose_); };
    Fields fields = row_fields(line.line);
    fields.insert({{"id", anchor},
                   {"open", is_open},
                   {"share", unless_empty(share >= 0.005 ? percent_text(share) : "")},
                   {"cause", unless_empty(causes_at(line))},
                   {"counters", counter_fields(launch_, line, prose_)},
                   {"figures", field_list(line.samples, figure)}});
    add_assembly(line.line, fields);
    rows_.emplace_back("ran", fields);
    next_ = line.line + 1;
  }

  FieldList finish() {
    finish_file();
    return rows_;
  }

 private:
  static constexpr int kContext = 4;  // lines on each side of one that ran

  // The numbers of the causes that name the line, as in "1, 3".
  std::string causes_at(const LineProfile& line) const {
    std::vector<std::string> numbers;
    for (size_t i = 0; i < explanation_.causes.size(); ++i) {
      const Cause& cause = explanation_.causes[i];
      if (cause.kernel == launch_.kernel && cause.file == line.file && cause.line == line.line)
        numbers.push_back(std::to_string(i + 1));
    }
    return join(numbers, ", ");
  }

  void start_file(const std::string& file) {
    finish_file();
    file_ = file;
    source_ = highlighted_lines(lines_of(file));
    next_ = 0;
    rows_.emplace_back("new_file", fs::path(file).filename().string());
  }

  void finish_file() {
    if (next_ > 0) add_plain_rows(next_ + 2);
  }

  void add_context_up_to(int line) {
    if (next_ == 0) {
      next_ = std::max(1, line - kContext);
    } else if (line - next_ > 2 * kContext + 1) {
      add_plain_rows(next_ + kContext);
      rows_.emplace_back("gap", true);
      next_ = line - kContext;
    }
    add_plain_rows(line);
  }

  void add_plain_rows(int end) {
    for (; next_ < std::min(end, static_cast<int>(source_.size()) + 1); ++next_) {
      // A line may have instructions that the sample never ran.
      Fields fields = row_fields(next_);
      const bool has_code = add_assembly(next_, fields);
      rows_.emplace_back(has_code ? "ran" : "plain", fields);
    }
  }

  Fields row_fields(int line) const {
    const bool exists = line >= 1 && line <= static_cast<int>(source_.size());
    return {{"number", std::to_string(line)}, {"code", exists ? source_[line - 1] : ""}};
  }

  bool add_assembly(int line, Fields& fields) const {
    if (!explanation_.assembly) return false;
    const auto kernel = explanation_.assembly->kernels.find(launch_.kernel);
    if (kernel == explanation_.assembly->kernels.end()) return false;
    const auto code = kernel->second.find({file_, line});
    if (code == kernel->second.end()) return false;
    fields.insert({{"operations", operations_in(code->second.ptx)},
                   {"ptx", instructions_field(code->second.ptx)},
                   {"sass", instructions_field(code->second.sass)}});
    return true;
  }

  const LaunchProfile& launch_;
  const Explanation& explanation_;
  Prose& prose_;
  std::string file_;
  std::vector<std::string> source_;  // highlighted
  int next_ = 0;                     // the first line that has no row yet, or 0 in a new file
  FieldList rows_;
};

}  // namespace

std::string anchor_of(const LaunchProfile& launch, size_t number, const std::string& file,
                      int line) {
  for (size_t i = 0; i < launch.lines.size(); ++i) {
    if (launch.lines[i].file == file && launch.lines[i].line == line)
      return fmt::format("line-{}-{}", number, i);
  }
  return "";
}

FieldList listing_rows(const LaunchProfile& launch, size_t number, const Explanation& explanation,
                       const DeviceProfile& device, Prose& prose) {
  const std::vector<double> shares = shares_of(launch, device);
  const auto costliest = std::max_element(shares.begin(), shares.end());
  Listing listing(launch, explanation, prose);
  for (size_t i = 0; i < launch.lines.size(); ++i) {
    const LineProfile& line = launch.lines[i];
    listing.add(line, anchor_of(launch, number, line.file, line.line), shares[i],
                &shares[i] == &*costliest);
  }
  return listing.finish();
}

}  // namespace warplab
