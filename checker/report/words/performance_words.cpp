#include "report/words/performance_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "model/gpu/occupancy_limits.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string dimensions_text(const std::array<uint32_t, 3>& size) {
  std::string text = std::to_string(size[0]);
  if (size[1] > 1 || size[2] > 1) text += fmt::format("×{}", size[1]);
  return size[2] > 1 ? text + fmt::format("×{}", size[2]) : text;
}

const char* short_limit_words(Limit limit) {
  constexpr std::array kWords{"DRAM",    "L2",     "L1",      "instructions", "textures",
                              "atomics", "blocks", "latency", "launch cost",  "copies"};
  return kWords.at(static_cast<size_t>(limit));
}

std::string intensity_text(double intensity) {
  return intensity < 10 ? fmt::format("{:.2g}", intensity) : figure(intensity);
}

std::string ratio_cell(double count, double of) {
  return of == 0 || count < 0.05 * of ? "" : large_figure(count / of);
}

// "8 (4)": what a request takes, and the fewest that it could.
std::string cell_against_fewest(double count, double fewest, double requests) {
  return requests == 0
             ? ""
             : fmt::format("{} ({})", figure(count / requests), figure(fewest / requests));
}

std::string sectors_cell(double sectors, double bytes, double requests) {
  return cell_against_fewest(sectors, std::max(bytes / 32, requests), requests);
}

std::string occupancy_limit_words(const LaunchProfile& launch, const Residency& residency,
                                  const DeviceSpec& spec) {
  const Occupancy::Limit resource = residency.limited_by;
  if (resource == Occupancy::Limit::Threads)
    return fmt::format("It is limited by the block size of {}.", resource_words(resource, launch));
  if (resource == Occupancy::Limit::Blocks) {
    return "It is limited by the number of blocks that a multiprocessor can hold, so larger blocks "
           "would raise it.";
  }
  const std::optional<int> amount = most_that_fits(resource, residency.blocks + 1, launch, spec);
  return fmt::format(
      "It is limited by the kernel's {}{}.", resource_words(resource, launch),
      amount ? fmt::format(": with at most {}, another block would fit", *amount) : "");
}

}  // namespace

std::string percent_text(double share) {
  return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string launch_words(const KernelSummary& kernel, const DeviceProfile& device) {
  const LaunchProfile& launch = *kernel.slowest;
  const Estimate estimated = estimate(launch, device);
  return fmt::format(
      "{} has {} block{} of {} thread{}, and takes an estimated {}. Its bottleneck is {}.",
      kernel.launches > 1
          ? fmt::format("The slowest of this kernel's {} launches", large_figure(kernel.launches))
          : "The launch",
      dimensions_text(launch.grid), launch.blocks() == 1 ? "" : "s", dimensions_text(launch.block),
      launch.threads_per_block() == 1 ? "" : "s", duration_text(estimated.time_us),
      limit_words(estimated.binding()));
}

WordTable kernel_table(const std::vector<KernelSummary>& kernels, const DeviceProfile& device) {
  WordTable table{
      {"kernel", "launches", "time", "share", "grid", "block", "occupancy", "bottleneck"}};
  double total_us = 0;
  for (const KernelSummary& kernel : kernels) total_us += kernel.time_us;
  for (const KernelSummary& kernel : kernels) {
    const LaunchProfile& launch = *kernel.slowest;
    table.rows.push_back({launch.kernel, large_figure(kernel.launches),
                          duration_text(kernel.time_us), percent_text(kernel.time_us / total_us),
                          dimensions_text(launch.grid), dimensions_text(launch.block),
                          percent_text(residency_of(launch, device).occupancy),
                          short_limit_words(estimate(launch, device).binding())});
  }
  return table;
}

std::string resource_words(Occupancy::Limit resource, const LaunchProfile& launch) {
  if (resource == Occupancy::Limit::Threads) return counted(launch.threads_per_block(), "thread");
  if (resource == Occupancy::Limit::Registers)
    return counted(launch.registers, "register") + " per thread";
  if (resource == Occupancy::Limit::Blocks) return "the limit on blocks";
  return counted(launch.shared_bytes, "byte") + " of shared memory per block";
}

std::string occupancy_words(const LaunchProfile& launch, const DeviceProfile& device) {
  const DeviceSpec& spec = device.spec;
  const Residency residency = residency_of(launch, device);
  std::string words =
      fmt::format("Occupancy is {}: a multiprocessor has room for {}, or {} of its {} warps. {}",
                  percent_text(residency.occupancy), counted(residency.blocks, "block"),
                  residency.blocks * launch.warps_per_block(), spec.threads_per_multiprocessor / 32,
                  residency.occupancy >= 1 ? "That is the most possible."
                                           : occupancy_limit_words(launch, residency, spec));
  const double room = residency.blocks * static_cast<double>(spec.multiprocessors);
  if (launch.blocks() < room / 2) {
    words += fmt::format(" However, the grid has only {}, while the whole GPU has room for {}.",
                         amount_of(launch.blocks(), "block"), large_figure(room));
  } else if (residency.occupancy < 1 && estimate(launch, device).binding() != Limit::Latency) {
    words += " Raising it would gain little, because latency is not the bottleneck.";
  }
  return words;
}

std::string mix_words(const LaunchProfile& launch) {
  const double warps = launch.blocks() * launch.warps_per_block();
  return fmt::format("Each warp runs about {}, of these kinds:",
                     amount_of(launch.total().instructions / warps, "instruction"));
}

const char* instruction_kind_words(InstructionKind kind) {
  constexpr std::array kWords{"float arithmetic",        "double arithmetic",
                              "tensor core products",    "integer multiplies of data",
                              "indices, tests and bits", "global memory and textures",
                              "shared memory",           "barriers and shuffles",
                              "branches and the rest"};
  return kWords.at(static_cast<size_t>(kind));
}

std::vector<CounterColumn> counter_columns(const LaunchProfile& launch) {
  using C = const Counters&;
  std::vector<CounterColumn> columns{
      {"instr.", "instructions per warp",
       [](C c, double warps) { return ratio_cell(c.instructions, warps); }},
      {"lanes", "active lanes, out of 32",
       [](C c, double) { return ratio_cell(c.active_lanes, c.instructions); }},
      {"load", "sectors per global load (and the fewest possible)",
       [](C c, double) {
         return sectors_cell(c.global_load_sectors, c.global_load_bytes, c.global_load_requests);
       }},
      {"store", "sectors per global store (and the fewest possible)",
       [](C c, double) {
         return sectors_cell(c.global_store_sectors, c.global_store_bytes, c.global_store_requests);
       }},
      {"shared", "wavefronts per shared memory access (and the fewest possible)",
       [](C c, double) {
         return cell_against_fewest(c.shared_wavefronts(), c.fewest_shared_wavefronts(),
                                    c.shared_load_requests + c.shared_store_requests);
       }},
      {"fetches", "texture fetches per thread",
       [](C c, double warps) { return ratio_cell(c.texture_requests, warps); }},
      {"local", "local memory accesses per thread",
       [](C c, double warps) { return ratio_cell(c.local_requests, warps); }},
      {"double", "double-precision instructions per thread",
       [](C c, double warps) {
         return ratio_cell(c.double_instructions + c.double_conversions, warps);
       }},
      {"splits", "times that a warp diverges",
       [](C c, double warps) { return ratio_cell(c.divergent_branches, warps); }}};
  const Counters total = launch.total();
  const double warps = launch.blocks() * launch.warps_per_block();
  const auto is_empty = [&](const CounterColumn& column) {
    return column.cell(total, warps).empty();
  };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_empty), columns.end());
  return columns;
}

const char* roofline_unit(const Roofline& roofline) {
  return roofline.counts_instructions() ? "instructions" : "operations";
}

const char* roof_words(Roof roof) {
  constexpr std::array kWords{"float arithmetic", "double arithmetic", "integer arithmetic",
                              "tensor cores", "instruction rate"};
  return kWords.at(static_cast<size_t>(roof));
}

std::string rate_text(double per_us) {
  if (per_us >= 999.5e3) return figure(per_us / 1e6) + " T";
  return per_us >= 999.5 ? figure(per_us / 1e3) + " G" : fmt::format("{:.3g} M", per_us);
}

std::string roofline_words(const Roofline& roofline) {
  return fmt::format(
      "The roofline shows the best speed that the GPU allows. On its slope, a kernel is limited by "
      "the bandwidth of DRAM. On its flat part, a kernel is limited by how fast the GPU can "
      "compute. A point far below the roof is held back by something else.{}",
      roofline.counts_instructions()
          ? " At least one of these kernels does almost no multiplying or floating-point "
            "arithmetic, so this chart counts all instructions instead."
          : "");
}

std::string roofline_reading_words(const Roofline& roofline) {
  for (const RooflinePoint& point : roofline.points) {
    if (point.role != RooflinePoint::Role::Yours) continue;
    return fmt::format(
        "Your code does {} {} per byte, which puts it under the {}. It reaches {} of the speed "
        "that the roof allows there.",
        intensity_text(point.intensity()), roofline_unit(roofline),
        roofline.is_under_slope(point) ? "slope" : "flat part",
        percent_text(roofline.share_of_roof(point)));
  }
  return "";
}

WordTable roofline_table(const Roofline& roofline) {
  WordTable table{{"", "time", "per byte", "per second", "of the roof", "which is set by"}};
  for (const RooflinePoint& point : roofline.points) {
    table.rows.push_back({point.name, duration_text(point.time_us),
                          intensity_text(point.intensity()), rate_text(point.rate()),
                          percent_text(roofline.share_of_roof(point)),
                          roofline.is_under_slope(point) ? "DRAM" : roof_words(point.roof)});
  }
  return table;
}

std::string assembly_words(const Assembly& assembly) {
  std::string ptx =
      "PTX is the portable assembly language that the compiler makes from each line. SASS is the "
      "machine code that an H100 would run.";
  if (assembly.sass == Assembly::Sass::Included) return ptx;
  if (assembly.sass == Assembly::Sass::Failed) {
    return ptx +
           " Some SASS is missing, because `nvdisasm` could not read the compiled code. Check "
           "that `nvdisasm` is at least as new as `nvcc`.";
  }
  return ptx +
         " The SASS is not shown, because this CUDA toolkit has no `nvdisasm`. To see it, "
         "install that program (the package `cuda-nvdisasm`), and put it on your PATH.";
}

}  // namespace warplab
