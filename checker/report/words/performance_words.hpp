// Sentences and table cells about a kernel's launch, occupancy, instructions and roofline. The
// terminal and the page share them.
#pragma once

#include <string>
#include <vector>

#include "judge/performance/instruction_mix.hpp"
#include "judge/performance/kernel_summary.hpp"
#include "judge/performance/roofline.hpp"

namespace warplab {

// "25%", or "<1%" for a share that would round to nothing.
std::string percent_text(double share);

// "This kernel runs as 384×96 blocks of 16×8 threads. ..."
std::string launch_words(const KernelSummary& kernel, const DeviceProfile& device);

struct WordTable {
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
};

// One row per kernel. The first and last columns are words, and the others are figures.
WordTable kernel_table(const std::vector<KernelSummary>& kernels, const DeviceProfile& device);

// The occupancy, what limits it, and whether that matters.
std::string occupancy_words(const LaunchProfile& launch, const DeviceProfile& device);
// "32 registers per thread": what the launch needs of that resource.
std::string resource_words(Occupancy::Limit resource, const LaunchProfile& launch);

// "Each warp runs about 229 instructions:"
std::string mix_words(const LaunchProfile& launch);
const char* instruction_kind_words(InstructionKind kind);

// A column of the table of lines.
struct CounterColumn {
  const char* heading;
  const char* meaning;
  std::string (*cell)(const Counters&, double warps);  // "" if the line has none
};
// Those that are not empty for this launch.
std::vector<CounterColumn> counter_columns(const LaunchProfile& launch);

// How to read the chart.
std::string roofline_words(const Roofline& roofline);
// Where the user's own kernel stands, or "" for a program.
std::string roofline_reading_words(const Roofline& roofline);
// "operations" or "instructions".
const char* roofline_unit(const Roofline& roofline);
// "float arithmetic".
const char* roof_words(Roof roof);
// "2.4 T" for a rate per µs, which is given per second.
std::string rate_text(double per_us);
// One row per point. The first and last columns are words, and the others are figures.
WordTable roofline_table(const Roofline& roofline);

// What PTX and SASS are, and why there is no SASS if there is none.
std::string assembly_words(const Assembly& assembly);

}  // namespace warplab
