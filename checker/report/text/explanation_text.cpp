#include "report/text/explanation_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "report/text/terminal.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostTables = 6;

std::string ratio(double count, double of) {
  return of == 0 || count < 0.05 * of ? "" : figure(count / of);
}

// "8 (4)": what a request takes, and the fewest that it could.
std::string against_fewest(double count, double fewest, double requests) {
  return requests == 0
             ? ""
             : fmt::format("{} ({})", figure(count / requests), figure(fewest / requests));
}

std::string shape_words(const std::array<uint32_t, 3>& size) {
  std::string text = std::to_string(size[0]);
  if (size[1] > 1 || size[2] > 1) text += fmt::format("×{}", size[1]);
  return size[2] > 1 ? text + fmt::format("×{}", size[2]) : text;
}

}  // namespace

std::string cause_text(const Cause& cause, const std::string& label, const Style& style) {
  const CauseWords words = cause_words(cause);
  std::string others;
  for (const auto& [file, line] : cause.other_lines) {
    others += (others.empty() ? " See also " : ", ") +
              (file == cause.file ? fmt::format("line {}", line) : file_and_line(file, line));
  }
  return fmt::format("\n  {}{}\n", style.bold(label + title_words(cause)),
                     cause.kernel.empty() ? "" : style.faint(", in " + printable(cause.kernel))) +
         source_line_text(cause.file, cause.line, style) +
         paragraph(words.evidence + others + (others.empty() ? "" : "."), 6) +
         paragraph(trim(words.advice + " " + gain_words(cause)), 6);
}

std::string causes_text(const Explanation& explanation, size_t most, const Style& style) {
  std::string text;
  for (size_t i = 0; i < std::min(most, explanation.causes.size()); ++i) {
    text += cause_text(explanation.causes[i],
                       most > 1 ? fmt::format("{}. ", i + 1) : "Why it is slow: ", style);
  }
  for (const Cause& cause : explanation.minor_causes) {
    if (most > 1) text += cause_text(cause, "Smaller: ", style);
  }
  for (const Cause& cause : explanation.deleted_loads) text += cause_text(cause, "Beware: ", style);
  return text;
}

std::vector<Column> columns_for(const LaunchProfile& launch) {
  using C = const Counters&;
  std::vector<Column> columns{
      {"instr.", "instructions that a warp runs",
       [](C c, double warps) { return ratio(c.instructions, warps); }},
      {"lanes", "active lanes, of 32",
       [](C c, double) { return ratio(c.active_lanes, c.instructions); }},
      {"load", "sectors per global load (and the fewest for its bytes)",
       [](C c, double) {
         return against_fewest(c.global_load_sectors,
                               std::max(c.global_load_bytes / 32, c.global_load_requests),
                               c.global_load_requests);
       }},
      {"store", "sectors per global store",
       [](C c, double) {
         return against_fewest(c.global_store_sectors,
                               std::max(c.global_store_bytes / 32, c.global_store_requests),
                               c.global_store_requests);
       }},
      {"shared", "wavefronts per shared access (and the fewest possible)",
       [](C c, double) {
         return against_fewest(c.shared_wavefronts(), c.fewest_shared_wavefronts(),
                               c.shared_load_requests + c.shared_store_requests);
       }},
      {"fetches", "texture fetches per thread",
       [](C c, double warps) { return ratio(c.texture_requests, warps); }},
      {"local", "local accesses per thread",
       [](C c, double warps) { return ratio(c.local_requests, warps); }},
      {"double", "double-precision instructions per thread",
       [](C c, double warps) {
         return ratio(c.double_instructions + c.double_conversions, warps);
       }},
      {"splits", "times that a warp diverges",
       [](C c, double warps) { return ratio(c.divergent_branches, warps); }}};
  const Counters total = launch.total();
  columns.erase(std::remove_if(columns.begin(), columns.end(),
                               [&](const Column& column) { return column.cell(total, 1).empty(); }),
                columns.end());
  return columns;
}

std::string launch_words(const LaunchProfile& launch, const DeviceProfile& device) {
  const Estimate estimated = estimate(launch, device);
  return fmt::format(
      "{} blocks of {} threads, {} registers, {} bytes of shared memory, {:.0f}% occupancy. It "
      "takes an estimated {}, limited by {}.",
      shape_words(launch.grid), shape_words(launch.block), launch.registers, launch.shared_bytes,
      100 * residency_of(launch, device).occupancy, duration_text(estimated.time_us),
      limit_words(estimated.binding()));
}

std::vector<const LaunchProfile*> notable_launches(const Profiles& launches,
                                                   const DeviceProfile& device, size_t most) {
  std::vector<const LaunchProfile*> notable;
  std::map<std::string, double> time_us;
  for (const LaunchProfile& launch : launches) {
    if (time_us.count(launch.kernel) == 0) notable.push_back(&launch);
    time_us[launch.kernel] += launch.launches * estimate(launch, device).time_us;
  }
  std::stable_sort(notable.begin(), notable.end(),
                   [&](const LaunchProfile* a, const LaunchProfile* b) {
                     return time_us[a->kernel] > time_us[b->kernel];
                   });
  notable.resize(std::min(notable.size(), most));
  return notable;
}

std::string counters_text(const Profiles& launches, const DeviceProfile& device,
                          const Style& style) {
  std::string text;
  for (const LaunchProfile* launch : notable_launches(launches, device, kMostTables)) {
    const std::vector<Column> columns = columns_for(*launch);
    text += "\n  " + style.bold(printable(launch->kernel)) + "\n" +
            paragraph(launch_words(*launch, device), 2);
    std::string heading = fmt::format("{:>8}", "line");
    for (const Column& column : columns) heading += fmt::format("{:>11}", column.heading);
    text += style.faint(heading) + "\n";
    const double instructions = launch->total().instructions;
    for (const LineProfile& line : launch->lines) {
      if (line.counters.memory_requests() == 0 && line.counters.instructions < 0.05 * instructions)
        continue;
      std::string row = fmt::format("{:>8}", line.line);
      for (const Column& column : columns)
        row += fmt::format(
            "{:>11}", column.cell(line.counters, launch->blocks() * launch->warps_per_block()));
      if (line.file != launch->lines.front().file)
        row += "   " + printable(fs::path(line.file).filename().string());
      text += row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
    }
  }
  return text;
}

std::string counters_legend(const Profiles& launches, const DeviceProfile& device,
                            const Style& style) {
  std::vector<std::string> legend;
  for (const LaunchProfile* launch : notable_launches(launches, device, kMostTables)) {
    for (const Column& column : columns_for(*launch)) {
      const std::string entry = fmt::format("{}: {}", column.heading, column.meaning);
      if (std::count(legend.begin(), legend.end(), entry) == 0) legend.push_back(entry);
    }
  }
  return "\n" + style.faint(paragraph(join(legend, "; ") + ".", 2));
}

std::string targets_text(const CheckResult& result, const Style& style) {
  if (result.targets.empty() || !result.targets[0].value) return "";
  std::string text = "\n";
  for (const TargetResult& target : result.targets) {
    text += fmt::format("  {} {}\n", style.tick(target.met()), target_words(target));
  }
  if (!result.is_fast_enough())
    text += fmt::format("  {} {}\n", style.tick(false), speed_requirement_words(result));
  if (!result.speeds.empty())
    text += fmt::format("  {} stretch goal: within 10% of the reference{}\n",
                        result.meets_stretch_goal() ? style.tick(true) : "·",
                        result.speeds[0].measured ? "" : " (estimated)");
  return text + (result.complete() ? "  " + style.good("This lab is complete.") + "\n" : "");
}

}  // namespace warplab
