#include "report/text/kernel_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "judge/compile/source.hpp"
#include "report/text/fitted_table.hpp"
#include "report/words/performance_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using ColumnKind = TableColumn::Kind;

std::vector<KernelSummary> costliest_kernels(const Profiles& launches,
                                             const DeviceProfile& device) {
  constexpr size_t kMostKernels = 6;
  std::vector<KernelSummary> kernels = summarize_kernels(launches, device);
  kernels.resize(std::min(kernels.size(), kMostKernels));
  return kernels;
}

std::string launch_text(const KernelSummary& kernel, const DeviceProfile& device,
                        const Style& style) {
  return "\n  " + style.bold("Kernel " + printable(kernel.slowest->kernel)) + "\n" +
         paragraph(launch_words(kernel, device), 2);
}

std::string mix_text(const LaunchProfile& launch, const Style& style) {
  constexpr size_t kLongestBar = 30;
  std::vector<TableRow> rows;
  for (const InstructionShare& part : instruction_mix(launch.total())) {
    rows.push_back({instruction_kind_words(part.kind), percent_text(part.share),
                    bar_text(part.share, kLongestBar)});
  }
  std::vector<TableColumn> columns{{"", ColumnKind::Name}, {""}};
  if (text_width() >= 2 * kLongestBar + 10) columns.push_back({"", ColumnKind::Name});
  return paragraph(mix_words(launch), 2) + fitted_table(columns, rows, 4, style);
}

// Lines that touch no memory and run few instructions are left out.
std::string line_table_text(const LaunchProfile& launch, const Style& style) {
  const std::vector<CounterColumn> counters = counter_columns(launch);
  std::vector<TableColumn> columns{{"line"}};
  for (const CounterColumn& column : counters) columns.push_back({column.heading});
  columns.push_back({"code", ColumnKind::Text});

  const double instructions = launch.total().instructions;
  const bool has_one_file =
      launch.lines.empty() || launch.lines.front().file == launch.lines.back().file;
  std::vector<TableRow> rows;
  for (const LineProfile& line : launch.lines) {
    if (line.counters.memory_requests() == 0 && line.counters.instructions < 0.05 * instructions)
      continue;
    TableRow& row = rows.emplace_back();
    row.push_back(has_one_file ? std::to_string(line.line) : file_and_line(line.file, line.line));
    for (const CounterColumn& column : counters)
      row.push_back(column.cell(line.counters, launch.blocks() * launch.warps_per_block()));
    row.push_back(replace_all(line_of(line.file, line.line), "\t", " "));
  }
  return fitted_table(columns, rows, 4, style);
}

std::string legend_text(const std::vector<KernelSummary>& kernels, const Style& style) {
  std::vector<std::string> entries;
  for (const KernelSummary& kernel : kernels) {
    for (const CounterColumn& column : counter_columns(*kernel.slowest)) {
      const std::string entry = fmt::format("{:<8} {}", column.heading, column.meaning);
      if (std::count(entries.begin(), entries.end(), entry) == 0) entries.push_back(entry);
    }
  }
  std::string text = "\n";
  for (const std::string& entry : entries) text += "    " + style.faint(entry) + "\n";
  return text;
}

std::string instructions_text(const char* language, const std::vector<std::string>& instructions,
                              const Style& style) {
  constexpr size_t kMostInstructions = 40;  // an unrolled loop can make thousands from one line
  constexpr size_t kIndent = 10;
  std::string text;
  for (size_t i = 0; i < std::min(instructions.size(), kMostInstructions); ++i) {
    text += fmt::format("    {} {}\n", style.faint(fmt::format("{:<5}", i == 0 ? language : "")),
                        shortened(printable(instructions[i]), text_width() - kIndent));
  }
  if (instructions.size() <= kMostInstructions) return text;
  return text + paragraph(fmt::format("… and {} more, which the JSON lists",
                                      instructions.size() - kMostInstructions),
                          kIndent);
}

}  // namespace

std::string kernels_text(const Profiles& launches, const DeviceProfile& device,
                         const Style& style) {
  const std::vector<KernelSummary> kernels = costliest_kernels(launches, device);
  std::string text;
  for (const KernelSummary& kernel : kernels) {
    const LaunchProfile& launch = *kernel.slowest;
    text += launch_text(kernel, device, style) + "\n" +
            paragraph(occupancy_words(launch, device), 2) + "\n" + mix_text(launch, style) + "\n" +
            line_table_text(launch, style);
  }
  return text + legend_text(kernels, style);
}

std::string counters_text(const Profiles& launches, const DeviceProfile& device,
                          const Style& style) {
  std::string text;
  for (const KernelSummary& kernel : costliest_kernels(launches, device))
    text += launch_text(kernel, device, style) + line_table_text(*kernel.slowest, style);
  return text;
}

std::string kernel_table_text(const Profiles& launches, const DeviceProfile& device,
                              const Style& style) {
  constexpr size_t kMostRows = 20;
  if (launches.empty()) return "";
  WordTable table = kernel_table(summarize_kernels(launches, device), device);
  const size_t left_out = table.rows.size() - std::min(table.rows.size(), kMostRows);
  table.rows.resize(table.rows.size() - left_out);
  return "\n" + paragraph("The kernels, with times estimated for the " + device.name + ":", 2) +
         figures_table(table.headings, table.rows, style) +
         (left_out > 0
              ? paragraph(fmt::format("The JSON lists {}.", counted(left_out, "more kernel")), 4)
              : "");
}

std::string assembly_text(const Assembly& assembly, const Style& style) {
  std::string text = "\n" + paragraph(assembly_words(assembly), 2);
  for (const auto& [kernel, lines] : assembly.kernels) {
    text += "\n  " + style.bold("The instructions of " + printable(kernel)) + "\n";
    for (const auto& [place, code] : lines) {
      const auto& [file, line] = place;
      text += fmt::format("\n  {}   {}\n", style.bold(printable(file_and_line(file, line))),
                          printable(line_of(file, line))) +
              instructions_text("PTX", code.ptx, style) +
              instructions_text("SASS", code.sass, style);
    }
  }
  return text;
}

}  // namespace warplab
