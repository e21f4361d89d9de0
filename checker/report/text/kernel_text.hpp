// What each kernel does, line by line, for the terminal.
#pragma once

#include <string>

#include "model/gpu/assembly.hpp"
#include "model/gpu/estimate.hpp"
#include "report/text/style.hpp"

namespace warplab {

// For each of the costliest kernels: its launch, occupancy, instruction mix and table of lines.
std::string kernels_text(const Profiles& launches, const DeviceProfile& device, const Style& style);

// The same with only the launch and the table of lines.
std::string counters_text(const Profiles& launches, const DeviceProfile& device,
                          const Style& style);

// One row per kernel.
std::string kernel_table_text(const Profiles& launches, const DeviceProfile& device,
                              const Style& style);

// Each source line, followed by its PTX and SASS.
std::string assembly_text(const Assembly& assembly, const Style& style);

}  // namespace warplab
