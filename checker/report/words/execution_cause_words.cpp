// Sentences about causes in the instructions and in the shape of a launch.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// In a template, a float literal would cost the double version its precision.
std::string double_precision_advice(const cause::DoublePrecision& c) {
  const std::string type = c.type_parameter ? c.type_parameter->name : "float";
  if (c.literals.empty()) {
    return fmt::format(
        "Look for a `double` on this line: a variable, a constant such as `M_PI`, or a call such "
        "as "
        "`pow(x, 2)`. Unless you need its precision, give it the type `{}` instead.",
        type);
  }
  std::vector<std::string> changes;
  for (const std::string& literal : c.literals) {
    const std::string fixed =
        c.type_parameter ? fmt::format("{}({})", type, literal) : literal + "f";
    changes.push_back(fmt::format("`{}` instead of `{}`", fixed, literal));
  }
  const std::string change = join(changes, ", and ");
  if (!c.type_parameter) return fmt::format("Write {}.", change);
  if (c.type_parameter->is_float) {
    return fmt::format(
        "Write {}. This kernel is a template, and the cast suits both its `float` and its `double` "
        "version.",
        change);
  }
  return fmt::format(
      "This line is in a template. If `{}` is its floating-point type, write {}. If the line "
      "always "
      "works on floats, add the suffix `f` to each literal.",
      type, change);
}

std::string occupancy_advice(const cause::LowOccupancy& c) {
  if (c.limited_by == Occupancy::Limit::Blocks) {
    return fmt::format("Use blocks of at least {} threads, so that each block brings more warps.",
                       c.wanted_amount);
  }
  if (c.limited_by == Occupancy::Limit::SharedMemory) {
    return fmt::format(
        "Use less shared memory, for example with a smaller tile. With at most {} bytes per block, "
        "{} blocks would fit.",
        c.wanted_amount, c.wanted_blocks);
  }
  return fmt::format(
      "Keep fewer values in each thread. With at most {} registers per thread, {} blocks would "
      "fit. "
      "`__launch_bounds__({}, {})` holds the compiler to that number, but check that the kernel "
      "then "
      "has no spills.",
      c.wanted_amount, c.wanted_blocks, c.threads_per_block, c.wanted_blocks);
}

}  // namespace

CauseWords words_for(const cause::TooManyInstructions& c) {
  constexpr std::array kAdvice{
      "Give each thread more elements to work on, so that one index calculation and one bounds "
      "check serve all of them.",
      "This line moves its values one at a time. Move several neighbouring values as one word or "
      "vector, so that one address and one bounds check serve all of them.",
      "Work on the small values while they are still packed in words, instead of unpacking each "
      "one. For example, `__dp4a` multiplies and adds four pairs of bytes in one instruction.",
      "Take work out of the innermost loop. Compute addresses and check bounds before the loop, "
      "and "
      "treat the edges of the data separately from its interior."};
  return {"too many instructions per byte",
          fmt::format("The kernel runs {} instructions per byte that it moves, {} {} in the time "
                      "that DRAM takes to move a byte. Of those instructions, {:.0f}% only compute "
                      "addresses, check bounds or rearrange data.",
                      figure(c.per_byte),
                      c.per_byte > c.affordable_per_byte ? "but the GPU can run only"
                                                         : "which is near the GPU's limit of",
                      figure(c.affordable_per_byte), 100 * c.overhead_share),
          kAdvice.at(static_cast<size_t>(c.fix))};
}

CauseWords words_for(const cause::DoublePrecision& c) {
  const std::string reason =
      c.literals.empty()
          ? "One `double` in an expression makes the whole calculation use doubles."
          : fmt::format(
                "The literal `{}` is a `double`, so the calculation around it uses doubles.",
                c.literals[0]);
  return {"floats are converted to double precision",
          fmt::format("Each thread makes {} to or from `double` here. {} Most gaming GPUs run "
                      "doubles 64 times slower than floats.",
                      amount_of(c.conversions, "conversion"), reason),
          double_precision_advice(c)};
}

CauseWords words_for(const cause::Division& c) {
  return {"integer division by a variable",
          fmt::format("A GPU has no instruction for integer division, so `/` and `%` take about {} "
                      "instructions per thread here.",
                      large_figure(c.instructions)),
          "Make the divisor a compile-time constant if you can. If it is always a power of two and "
          "`i` is never negative, write `i & (n - 1)` instead of `i % n`, and a shift instead of "
          "`/`. To find a row and a column, use a two-dimensional grid."};
}

CauseWords words_for(const cause::PartialWarps& c) {
  return {"blocks that do not fill their warps",
          fmt::format("Each block has {}, so some lanes of a warp have no thread. A warp takes as "
                      "long with idle lanes as with 32 busy ones.",
                      counted(c.threads_per_block, "thread")),
          "Use a block size that is a multiple of 32 threads, such as 256."};
}

CauseWords words_for(const cause::DivergentBranch& c) {
  return {
      "divergence leaves lanes idle",
      fmt::format("The lanes of a warp take different paths here {:.0f}% of the time, and the "
                  "warp runs each path in turn. On average, only {} of the 32 lanes are active.",
                  100 * c.divergent_share, figure(c.active_lanes)),
      "Assign the work so that the threads of a warp take the same side of each branch, and go "
      "round each loop the same number of times."};
}

CauseWords words_for(const cause::ManyBarriers& c) {
  std::vector<std::string> advice;
  if (c.has_few_elements) {
    advice.emplace_back(
        "Let each thread work through many elements by itself, before it shares a result with the "
        "block.");
  }
  if (!c.uses_shuffles) {
    advice.emplace_back(
        "Where the threads of one warp exchange values, use shuffles, which need no barrier.");
  }
  if (advice.empty()) {
    advice.emplace_back(
        "Handle more data in each step, so that the same number of elements needs fewer barriers.");
  }
  return {"little work between barriers",
          fmt::format("Each warp waits at {} barriers, and runs only {} instructions between one "
                      "barrier and the next.",
                      large_figure(c.barriers), figure(c.instructions_between)),
          join(advice, " ")};
}

CauseWords words_for(const cause::IdleBlocks& c) {
  return {"the grid is larger than the data",
          fmt::format("Of the {} blocks, {:.0f}% neither read nor write global memory, but the GPU "
                      "must still start each of them.",
                      large_figure(c.blocks), 100 * c.idle_share),
          "Launch only the blocks that you need: divide the number of outputs by the number of "
          "outputs per block, and round up."};
}

CauseWords words_for(const cause::SmallBlocks& c) {
  return {"too many small blocks",
          fmt::format("The grid has {} blocks of {}. Just starting that many blocks takes {}.",
                      large_figure(c.blocks), counted(c.threads_per_block, "thread"),
                      duration_text(c.start_us)),
          "Use blocks of about 256 threads, so that there are fewer blocks to start."};
}

CauseWords words_for(const cause::SmallGrid& c) {
  return {
      "too few threads to fill the GPU",
      fmt::format("The grid has {}, but the GPU has room for {} at once. While these threads "
                  "wait for their results, the GPU has nothing else to run.",
                  counted(static_cast<size_t>(c.blocks), "block"), large_figure(c.room_for_blocks)),
      "Launch more blocks and divide the work among them, so that each thread has less to do."};
}

CauseWords words_for(const cause::LowOccupancy& c) {
  std::string reason =
      "a multiprocessor holds only a limited number of blocks, and these are small";
  if (c.limited_by == Occupancy::Limit::Registers)
    reason = fmt::format("each thread needs {} registers", c.registers);
  if (c.limited_by == Occupancy::Limit::SharedMemory)
    reason = fmt::format("each block needs {} bytes of shared memory", c.shared_bytes);
  return {"low occupancy",
          fmt::format("A multiprocessor runs only {} of this kernel at once, which is {:.0f}% of "
                      "what it could hold, because {}. That is too few to keep it busy while warps "
                      "wait at this line.",
                      counted(c.warps, "warp"), 100 * c.occupancy, reason),
          occupancy_advice(c)};
}

CauseWords words_for(const cause::SerialLoads& c) {
  return {
      "loads that wait for one another",
      fmt::format("Each warp waits for memory {} times in a row, and each wait takes up to {:.0f} "
                  "cycles.",
                  large_figure(c.round_trips), c.cycles_each),
      c.between_barriers
          ? "Load the next tile into variables before you compute with the current tile, so "
            "that the wait overlaps with the arithmetic."
          : "Load several independent values into variables first, and only then use or store "
            "them, so that the waits overlap. In a loop, handle about four elements per "
            "iteration."};
}

CauseWords words_for(const cause::TailWave& c) {
  const auto blocks = static_cast<int64_t>(c.blocks);
  return {
      "the last few blocks leave most of the GPU idle",
      fmt::format("The {} blocks are shared among {} multiprocessors, so {} of the "
                  "multiprocessors get {} blocks and the others get {}. The launch lasts until "
                  "the busiest ones have finished.",
                  blocks, c.multiprocessors, blocks % c.multiprocessors,
                  blocks / c.multiprocessors + 1, blocks / c.multiprocessors),
      fmt::format(
          "Launch a multiple of {} blocks, and divide the data among them with a grid-stride loop. "
          "The GPU has room for {:.0f} blocks of this kernel at once.",
          c.multiprocessors, c.room_for_blocks)};
}

CauseWords words_for(const cause::Imbalance& c) {
  return {
      "load imbalance: some threads have far more work than others",
      fmt::format("The busiest warp or block does {} times as much work as the average one, and "
                  "the rest of the GPU waits for it.",
                  figure(c.times_the_average)),
      "Give every thread a similar amount of work. Split the longest rows or loops among more "
      "threads, or divide the work by elements instead of by rows."};
}

CauseWords words_for(const cause::BlockChain& c) {
  return {"each block waits for the one before it",
          fmt::format("A block publishes nothing until it has finished waiting here. So about {} "
                      "blocks get past this line one at a time, which takes {}.",
                      large_figure(std::round(c.blocks)), duration_text(c.time_us)),
          "Let each block publish the result for its own data before it waits. A later block can "
          "then combine those results itself, and need not wait for a running total."};
}

}  // namespace warplab
