// Causes, targets and counters, for the terminal.
#pragma once

#include "judge/results/result.hpp"
#include "report/text/style.hpp"
#include "report/words/cause_words.hpp"

namespace warplab {

// `label` goes before the title, as in "1. ".
std::string cause_text(const Cause& cause, const std::string& label, const Style& style);
// The first `most` causes, and any loads that were deleted.
std::string causes_text(const Explanation& explanation, size_t most, const Style& style);
// A table of lines for each kernel, and then what its columns mean.
std::string counters_text(const Profiles& launches, const DeviceProfile& device,
                          const Style& style);
std::string counters_legend(const Profiles& launches, const DeviceProfile& device,
                            const Style& style);
std::string targets_text(const CheckResult& result, const Style& style);

// A column of the table of lines, in the terminal and on the page.
struct Column {
  const char* heading;
  const char* meaning;
  std::string (*cell)(const Counters&, double warps);
};
// Those that are not empty for this launch.
std::vector<Column> columns_for(const LaunchProfile& launch);
// "blur: 384×96 blocks of 16×8 threads, 32 registers, ..."
std::string launch_words(const LaunchProfile& launch, const DeviceProfile& device);
// The first launch of each kernel, the costliest first, and no more than `most`.
std::vector<const LaunchProfile*> notable_launches(const Profiles& launches,
                                                   const DeviceProfile& device, size_t most);

}  // namespace warplab
