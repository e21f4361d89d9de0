#include "report/html/cause_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "report/html/warp_drawing.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/cause_words.hpp"
#include "report/words/performance_words.hpp"

namespace warplab {
namespace {

class EvidenceChart {
 public:
  EvidenceChart(double speedup, Prose& prose) : speedup_(speedup), prose_(prose) {}

  Fields operator()(const cause::RepeatedLoads& c) const {
    return compare("Loads of each byte of the input.", {"your kernel", c.loads_per_byte},
                   {"with no repeats", 1});
  }
  Fields operator()(const cause::ExtraPasses& c) const {
    return compare("Bytes moved to and from DRAM, for each byte that the job needs.",
                   {"your kernels", c.times_the_bytes}, {"one fused kernel", 1});
  }
  Fields operator()(const cause::PointFetches& c) const {
    return compare("Texture fetches per thread.", {"unfiltered", c.fetches},
                   {"filtered", c.fetches / 4});
  }
  Fields operator()(const cause::SharedLoads& c) const {
    return compare("Accesses to each byte of the tile.", {"loads", c.reads_per_byte},
                   {"stores", 1});
  }
  Fields operator()(const cause::CostlyTile& c) const {
    return compare("Instructions per thread.", {"to fill the tile", c.filling_instructions},
                   {"loads that it replaces", c.loads_replaced});
  }
  Fields operator()(const cause::TooManyInstructions& c) const {
    return compare("Instructions per byte moved.", {"your kernel", c.per_byte},
                   {"to keep up with DRAM", c.affordable_per_byte});
  }
  Fields operator()(const cause::ContendedAtomics& c) const {
    return compare("The updates, and the words of memory that they share.",
                   {"atomic updates", c.updates}, {"words", 32 * c.cache_lines});
  }
  Fields operator()(const cause::DoublePrecision& /*details*/) const {
    return compare("The relative time of one operation on most gaming GPUs.", {"double", 64},
                   {"float", 1});
  }
  Fields operator()(const cause::Spills& c) const {
    return compare("Where each thread keeps its values, in bytes.",
                   {"spilled", static_cast<double>(c.bytes)}, {"in registers", 4.0 * c.registers});
  }
  Fields operator()(const cause::Imbalance& c) const {
    return compare("The relative amount of work.", {"the busiest", c.times_the_average},
                   {"the average", 1});
  }
  Fields operator()(const cause::BlockChain& c) const {
    return compare("The longest chain of blocks that wait for one another.", {"now", c.blocks},
                   {"if each publishes first", 1});
  }
  Fields operator()(const cause::PageableCopies& c) const {
    return compare("The estimated time of this line's copies.", {"pageable", c.bytes / c.rate},
                   {"pinned", c.bytes / c.pinned_rate}, duration_text);
  }
  Fields operator()(const cause::SerializedStreams& c) const {
    return compare("The estimated time of the streams' work. The timeline below shows each piece.",
                   {"one after another", c.time_us}, {"overlapped", c.overlapped_us},
                   duration_text);
  }
  Fields operator()(const cause::SmallLaunches& c) const {
    return compare("The estimated time of one launch.", {"starting it", c.overhead_us},
                   {"its work", c.work_us}, duration_text);
  }

  Fields operator()(const cause::PartialWarps& c) const {
    const int lanes = (c.threads_per_block + 31) / 32 * 32;
    return cells("Each square is a lane in a block's warps. Only the shaded lanes have a thread.",
                 c.threads_per_block, lanes);
  }
  Fields operator()(const cause::IdleBlocks& c) const {
    return cells("Each square is 1% of the grid. Only the shaded blocks touch the data.",
                 100 * (1 - c.idle_share), 100);
  }
  Fields operator()(const cause::SmallGrid& c) const {
    return cells(
        "Each square is 1% of the GPU's room for blocks. The grid fills no more than the "
        "shaded part.",
        100 * c.blocks / c.room_for_blocks, 100);
  }
  Fields operator()(const cause::LowOccupancy& c) const {
    return cells(
        "Each square is the place of one warp on a multiprocessor. The shaded places are "
        "in use.",
        c.warps, static_cast<int>(std::lround(c.warps / c.occupancy)));
  }
  Fields operator()(const cause::TailWave& c) const {
    return cells(
        "Each square is a multiprocessor. Only the shaded ones still have work at the end "
        "of the launch.",
        std::fmod(c.blocks, c.multiprocessors), static_cast<int>(c.multiprocessors));
  }

  Fields operator()(const cause::ManyBarriers& c) const {
    return steps("The start of one warp's run, as a sketch.", c.barriers,
                 figure(c.instructions_between) + " instr.", "barrier");
  }
  Fields operator()(const cause::SerialLoads& c) const {
    return steps("The start of one warp's run, as a sketch. No wait overlaps another.",
                 c.round_trips, "load", "waits for memory");
  }

  template <class Details>
  Fields operator()(const Details& /*details*/) const {
    return compare("The estimated time.", {"now", 1}, {"with this fixed", 1 / speedup_},
                   percent_text);
  }

 private:
  struct Amount {
    const char* label;
    double value;
  };

  Fields compare(const char* caption, Amount fault, Amount other,
                 std::string (*text)(double) = large_figure) const {
    return {{"caption", prose_.markup(caption)},
            {"chart", bar_chart({{fault.label, text(fault.value), fault.value},
                                 {other.label, text(other.value), other.value}},
                                fault.label)}};
  }

  Fields cells(const char* caption, double filled, int count) const {
    return {{"caption", prose_.markup(caption)},
            {"squares", unless_empty(cell_fields(static_cast<int>(std::ceil(filled)), count))}};
  }

  Fields steps(const char* caption, double count, const std::string& work, const char* wait) const {
    constexpr double kMostSteps = 4;
    const FieldList pairs(static_cast<size_t>(std::min(count, kMostSteps)),
                          Fields{{"work", work}, {"wait", wait}});
    return {{"caption", prose_.markup(caption)}, {"steps", unless_empty(pairs)}};
  }

  double speedup_;
  Prose& prose_;
};

}  // namespace

FieldList cell_fields(int filled, int count) {
  FieldList cells;
  for (int i = 0; i < count; ++i) cells.emplace_back(Fields{{"filled", i < filled}});
  return cells;
}

Fields warp_figure(const WarpSample& sample, Prose& prose) {
  const Drawing drawing = draw(sample, DrawingColours::FromPage);
  return {{"caption", prose.markup(drawing.caption)}, {"svg", drawing.svg}};
}

FieldList cause_figures(const Cause& cause, Prose& prose) {
  if (cause.kind == CauseKind::DeletedLoads) return {};
  if (!cause.sample) return {std::visit(EvidenceChart(cause.speedup, prose), cause.details)};

  FieldList figures{warp_figure(*cause.sample, prose)};
  const auto* conflict = std::get_if<cause::BankConflicts>(&cause.details);
  if (conflict != nullptr && conflict->padding) {
    const cause::BankConflicts::Padding& padding = *conflict->padding;
    const WarpSample padded = with_padding(*cause.sample, padding.row_bytes, padding.bytes);
    figures.emplace_back(Fields{
        {"caption", prose.markup(fmt::format(
                        "The same request with {} bytes of padding per row has no bank conflict.",
                        padding.bytes))},
        {"svg", draw(padded, DrawingColours::FromPage).svg}});
  }
  return figures;
}

}  // namespace warplab
