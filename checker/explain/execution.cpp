// Suspects in the instructions themselves, and in the shape of the launch.
#include <algorithm>

#include "explain/inquiry.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using C = Counters;

void too_many_instructions(Inquiry& inquiry) {
  const Counters& total = inquiry.total;
  const double bytes = inquiry.launch.dram_read_bytes + inquiry.launch.dram_write_bytes;
  if (!inquiry.presses(Limit::Issue) || bytes == 0 || overhead_of(total) < 0.4 * total.instructions)
    return;
  const DeviceProfile& device = inquiry.device;
  const double affordable =
      4 * 32 * device.multiprocessors * device.clock_mhz / device.dram_bytes_per_us;
  inquiry.charge(
      inquiry.line_with_most(&C::instructions), 1, "too many instructions for each byte moved",
      fmt::format("{} instructions for each byte, where the GPU has time for {} while the byte is "
                  "moved. {:.0f}% of them only find addresses, test bounds and shift data about.",
                  figure(32 * total.instructions / bytes), figure(affordable),
                  100 * overhead_of(total) / total.instructions),
      "Give each thread more outputs, so that one index and one test serve them all, and keep "
      "small values packed in words.");
  inquiry.trim_overhead(0.75);
}

void double_literal(Inquiry& inquiry) {
  // A kernel that stores doubles means to use them.
  if (inquiry.total.global_store_lane_bytes >= 8 * inquiry.total.global_store_lanes &&
      inquiry.total.double_conversions < inquiry.total.double_instructions / 2)
    return;
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    if (c.double_conversions == 0 || c.double_conversions < 0.005 * inquiry.total.instructions)
      continue;
    inquiry.charge(line, c.double_conversions, "double precision, as from a double literal",
                   fmt::format("A thread makes {} conversions to or from double here. A literal "
                               "such as 0.5 is a double, and makes the whole expression one.",
                               figure(c.double_conversions / inquiry.warps())),
                   "Write 0.5f, and sqrtf for sqrt. Most gaming cards run doubles at 1/64 of the "
                   "rate of floats.");
    c.instructions -= c.double_conversions;
    c.float_instructions += c.double_instructions;
    scale(c, 0, {&C::double_conversions, &C::double_instructions});
    c.chain_cycles /= 2;
  }
}

void division(Inquiry& inquiry) {
  for (LineProfile& line : inquiry.launch.lines) {
    Counters& c = line.counters;
    if (c.division_instructions < 0.1 * inquiry.total.instructions) continue;
    inquiry.charge(
        line, c.division_instructions, "integer division by a variable",
        fmt::format("There is no divider, so / and % take about {} instructions a thread here.",
                    figure(c.division_instructions / inquiry.warps())),
        "Divide by a constant, use a mask for a power of two, or take the index from a second "
        "dimension of the grid.");
    c.chain_cycles *= 1 - c.division_instructions / c.instructions;
    c.instructions -= c.division_instructions;
  }
}

void idle_lanes(Inquiry& inquiry) {
  const Counters& total = inquiry.total;
  const double active = total.active_lanes / total.instructions;
  if (active > 26) return;
  const int threads = inquiry.launch.threads_a_block();
  if (threads < 26 * inquiry.launch.warps_a_block()) {
    inquiry.charge(
        inquiry.line_with_most(&C::instructions), 1, "blocks that do not fill their warps",
        fmt::format(
            "A block has {}, and a warp takes as long with idle lanes as with 32 busy ones.",
            counted(threads, "thread")),
        "Make the block a multiple of 32 threads, such as 256.");
    inquiry.scale_grid(active / 32);
    inquiry.scale_all(active / 32, {&C::round_trips, &C::chain_cycles, &C::l2_load_requests,
                                    &C::l2_store_requests, &C::global_load_wavefronts,
                                    &C::global_store_wavefronts});
  } else if (total.divergent_branches > 0) {
    const LineProfile& line = inquiry.line_with_most(&C::divergent_branches);
    inquiry.charge(
        line, 1, "divergent branches",
        fmt::format("The lanes of a warp part here {:.0f}% of the time, and the warp runs both "
                    "ways. Only {} of 32 lanes are active in the average instruction.",
                    100 * line.counters.divergent_branches /
                        std::max(line.counters.branches, line.counters.divergent_branches),
                    figure(active)),
        "Arrange the work so that neighbouring threads take the same way.");
  }
  inquiry.scale_all(
      active / 32,
      {&C::instructions, &C::logic_instructions, &C::multiply_instructions, &C::float_instructions,
       &C::double_instructions, &C::special_instructions, &C::chain_cycles});
}

void many_barriers(Inquiry& inquiry) {
  const Counters& total = inquiry.total;
  if (total.barriers < 4 * inquiry.warps() || total.instructions > 30 * total.barriers) return;
  inquiry.charge(
      inquiry.line_with_most(&C::barriers), 1, "little work between barriers",
      fmt::format(
          "A warp waits at {} barriers, with only {} instructions between one and the next.",
          figure(total.barriers / inquiry.warps()), figure(total.instructions / total.barriers)),
      "Let each thread work through many elements first, and use shuffles within a warp.");
  inquiry.trim_overhead(0.5);
  inquiry.scale_all(0.5, {&C::shared_load_wavefronts, &C::shared_store_wavefronts});
}

void idle_blocks(Inquiry& inquiry) {
  constexpr double kInstructionsToLeave = 15;
  const Counters& total = inquiry.total;
  const double share = total.idle_blocks / inquiry.launch.blocks();
  if (share < 0.4 || share >= 1) return;
  inquiry.charge(inquiry.line_with_most(&C::idle_blocks), 1, "a grid larger than the data",
                 fmt::format("{:.0f}% of the {:.0f} blocks neither read nor write global memory, "
                             "and each must still be started.",
                             100 * share, inquiry.launch.blocks()),
                 "Divide the size by the outputs that one block makes. If a thread now makes "
                 "several, shrink the grid to match.");
  // With a barrier, such blocks usually go through all the motions.
  const double wasted =
      total.barriers > 0
          ? share
          : std::min(share, kInstructionsToLeave * share * inquiry.warps() / total.instructions);
  inquiry.scale_all(1 - wasted,
                    {&C::instructions, &C::logic_instructions, &C::multiply_instructions,
                     &C::data_multiplies, &C::float_instructions, &C::shared_load_wavefronts,
                     &C::shared_store_wavefronts, &C::chain_cycles});
  inquiry.scale_grid(1 - share);
}

void small_blocks(Inquiry& inquiry) {
  const int threads = inquiry.launch.threads_a_block();
  if (!inquiry.presses(Limit::BlockRate) || threads > 128) return;
  inquiry.charge(
      inquiry.launch.lines.front(), 1, "too many small blocks",
      fmt::format("{:.0f} blocks of {} take {} µs just to start.", inquiry.launch.blocks(),
                  counted(threads, "thread"), figure(inquiry.limit_us(Limit::BlockRate))),
      "Use blocks of about 256 threads, or give each thread more to do.");
  const double fewer = inquiry.launch.warps_a_block() / 8.0;
  inquiry.scale_grid(fewer);
  inquiry.scale_all(fewer, {&C::round_trips, &C::chain_cycles});
  inquiry.launch.block = {256, 1, 1};
}

void low_occupancy(Inquiry& inquiry) {
  if (!inquiry.presses(Limit::Latency)) return;
  LaunchProfile& launch = inquiry.launch;
  const Residency residency = residency_of(launch, inquiry.device);
  const double room = residency.blocks * inquiry.device.multiprocessors;
  const LineProfile& line =
      inquiry.line_with_most(inquiry.total.round_trips > 0 ? &C::round_trips : &C::chain_cycles);
  if (launch.blocks() < room / 2) {
    inquiry.charge(
        line, 1, "too few threads to fill the GPU",
        fmt::format("The grid has {}, and there is room for {:.0f} at once. While these wait, "
                    "nothing else can run.",
                    counted(static_cast<size_t>(launch.blocks()), "block"), room),
        "Share the work among more threads: one for each element, or a warp for each row.");
    inquiry.scale_grid(std::min(room / launch.blocks(),
                                std::max(1.0, inquiry.total.instructions / inquiry.warps() / 50)));
  } else if (residency.occupancy <= 0.5) {
    inquiry.charge(
        line, 1, "low occupancy",
        fmt::format(
            "At {} registers a thread and {} bytes of shared memory a block, only {:.0f}% of a "
            "multiprocessor's warps fit, limited by {}. That is too few to hide this wait.",
            launch.registers, launch.shared_bytes, 100 * residency.occupancy, residency.limited_by),
        "Use a smaller tile, or fewer values a thread.");
    launch.registers /= 2;
    launch.shared_bytes /= 2;
  }
}

void serial_loads(Inquiry& inquiry) {
  const double trips = inquiry.total.round_trips / inquiry.launch.blocks();
  if (!inquiry.presses(Limit::Latency) || trips < 2.5) return;
  inquiry.charge(
      inquiry.line_with_most(&C::round_trips), 1, "loads that wait for one another",
      fmt::format("A warp makes {} trips to memory one after another, of about {:.0f} cycles each.",
                  figure(trips), inquiry.device.dram_latency_cycles),
      "Issue several loads before the first is used: unroll the loop, load into registers ahead of "
      "any store or branch.");
  inquiry.scale_all(std::max(0.25, 1 / trips), {&C::round_trips});
}

}  // namespace

std::vector<Suspect> execution_suspects() {
  return {{"instructions", too_many_instructions, false},
          {"double-precision", double_literal, true},
          {"division", division, false},
          {"idle-lanes", idle_lanes, false},
          {"barriers", many_barriers, false},
          {"idle-blocks", idle_blocks, true},
          {"small-blocks", small_blocks, false},
          {"low-occupancy", low_occupancy, false},
          {"serial-loads", serial_loads, false}};
}

}  // namespace warplab
