#include "report/words/cause_words.hpp"

#include <fmt/format.h>

#include "report/words/basic_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

const char* noun_for(AccessType type) { return type == AccessType::Read ? "load" : "store"; }

std::string stride_words(const cause::Uncoalesced& c) {
  const std::string array = array_words(c.array);
  if (c.pattern == cause::Uncoalesced::Pattern::Scattered)
    return "neighbouring lanes are scattered over " + array;
  if (c.stride_rows == 0)
    return fmt::format("neighbouring lanes are {} bytes apart in {}", c.stride_bytes, array);
  return fmt::format("neighbouring lanes are {} of {} apart ({} bytes)",
                     counted(c.stride_rows, "row"), array, c.stride_bytes);
}

struct CauseWriter {
  CauseWords operator()(const cause::Uncoalesced& c) const {
    std::string evidence =
        fmt::format("A warp's {} moves {} sectors of 32 bytes to use {} bytes, because {}.",
                    noun_for(c.type), figure(c.sectors), figure(c.bytes_used), stride_words(c));
    if (c.type == AccessType::Write)
      evidence += fmt::format(" {:.0f}% of those sectors are only partly written.",
                              100 * c.partly_written_share);
    if (c.pattern == cause::Uncoalesced::Pattern::WrongAxis) {
      return {"lanes along the wrong axis", evidence,
              "Let threadIdx.x run along the fastest dimension. Where loads and stores need "
              "different axes, transpose the data in a shared tile."};
    }
    if (c.pattern == cause::Uncoalesced::Pattern::Gaps) {
      return {"gaps between the lanes' elements", evidence,
              "Give neighbouring lanes neighbouring elements: keep each field in an array of its "
              "own, and step loops by the number of threads."};
    }
    return {
        "scattered accesses", evidence,
        "Let the lanes of a warp share one row or record, so that they touch the same sectors."};
  }

  CauseWords operator()(const cause::NarrowAccesses& c) const {
    const char* noun = noun_for(c.type);
    return {
        c.size == 1 ? fmt::format("byte-wide {}s", noun)
                    : fmt::format("{}s of only {} bytes", noun, c.size),
        fmt::format("Each thread makes {} {}{} of {} here, so a warp's instruction moves {} bytes "
                    "of {} where it could move 512.",
                    figure(c.accesses), noun, c.accesses > 1.05 ? "s" : "", counted(c.size, "byte"),
                    figure(c.bytes_per_warp), array_words(c.array)),
        "Give each thread four or more neighbouring elements, and move them as one word or one "
        "16-byte vector."};
  }

  CauseWords operator()(const cause::RepeatedLoads& c) const {
    return {"the same data loaded again and again",
            fmt::format("Each byte of input is loaded {} times. The caches serve the repeats, but "
                        "each repeat still costs an instruction and a pass through L1.",
                        figure(c.loads_per_byte)),
            "Compute several neighbouring outputs in one thread, so that a value in a register "
            "serves them all."};
  }

  CauseWords operator()(const cause::ExtraPasses& c) const {
    return {"results that go through DRAM between passes",
            fmt::format("The kernels move {} times the bytes that the job needs, since one kernel "
                        "writes out what the next one reads back.",
                        figure(c.times_the_bytes)),
            "Fuse the passes into one kernel, and keep the intermediate results in shared memory "
            "or registers."};
  }

  CauseWords operator()(const cause::PointFetches& c) const {
    return {
        "four texture fetches instead of one",
        fmt::format("Each thread makes {} unfiltered fetches, in groups of four that cover a "
                    "square of 2×2 texels.",
                    figure(c.fetches)),
        "With cudaFilterModeLinear, one fetch returns the four texels already mixed. Add 0.5 to "
        "the coordinates."};
  }

  CauseWords operator()(const cause::TextureRate& c) const {
    return {
        "more fetches than the texture units can serve",
        fmt::format("Each thread makes {} fetches. Each of the {} multiprocessors serves {} per "
                    "cycle, so the fetches alone take {} µs.",
                    figure(c.fetches), c.multiprocessors, figure(c.fetches_per_cycle),
                    figure(c.time_us)),
        "Fetch each texel once and reuse it from registers or shared memory, or fetch texels of "
        "four channels."};
  }

  CauseWords operator()(const cause::ContendedAtomics& c) const {
    return {
        "atomics that queue for the same address",
        fmt::format("{:.0f} updates land in only {} of 128 bytes, where they take turns.",
                    c.updates, counted(static_cast<size_t>(c.cache_lines), "cache line")),
        "Combine the values within each block first, with shuffles or in shared memory, and use "
        "one atomic per block."};
  }

  CauseWords operator()(const cause::BankConflicts& c) const {
    std::string evidence =
        fmt::format("Each {} takes {} passes through shared memory (wavefronts) instead of {}.",
                    noun_for(c.type), figure(c.wavefronts), figure(c.fewest_wavefronts));
    if (c.example) {
      evidence += fmt::format(
          " For example, lanes {} and {} both hit bank {}, because their addresses in {} are {} "
          "words "
          "apart, which is a multiple of 32.",
          c.example->first_lane, c.example->second_lane, c.example->bank, array_words(c.array),
          c.example->words_apart);
    }
    if (!c.example || !c.example->in_different_rows) {
      return {"bank conflicts", evidence,
              "Pad each row of the tile by one element, or let neighbouring lanes take "
              "neighbouring words."};
    }
    return {
        "bank conflicts: two rows of the block on the same banks",
        evidence + fmt::format(" They are in different rows of a block that is {} threads wide.",
                               c.block_width),
        "Make the block 32 threads wide, or pad the tile so that a warp's rows fall on different "
        "banks."};
  }

  CauseWords operator()(const cause::SharedLoads& c) const {
    return {
        c.one_output_per_thread ? "one output per thread, so a shared load for every tap"
                                : "a shared load for every tap",
        fmt::format("There are {} shared loads per result that is stored. Each byte of the tile is "
                    "read {} times, since no thread keeps what it has read.",
                    figure(c.loads_per_result), figure(c.reads_per_byte)),
        "Compute several neighbouring outputs in one thread: load a value once, into a register, "
        "and add it to every sum that needs it."};
  }

  CauseWords operator()(const cause::CostlyTile& c) const {
    return {
        "a tile that costs more than it saves",
        fmt::format("Filling the tile takes {} instructions per thread and a barrier, to replace "
                    "{} loads that the L1 cache would have served about as fast.",
                    figure(c.filling_instructions), figure(c.loads_replaced)),
        "With so little reuse, read global memory directly, or compute more outputs from each "
        "tile."};
  }

  CauseWords operator()(const cause::ConstantReplays& c) const {
    return {"constant reads that are serialized",
            fmt::format("The lanes of a warp ask for {} different addresses in {}, and constant "
                        "memory serves one address at a time.",
                        figure(c.addresses), array_words(c.array)),
            "Keep constant memory for values that every lane reads together. Put this table in "
            "shared or global memory."};
  }

  CauseWords operator()(const cause::LocalMemory& c) const {
    return {
        "an array in local memory",
        fmt::format("Each thread makes {} accesses here to an array of its own. Registers cannot "
                    "be indexed at run time, so the array lives in cached global memory.",
                    figure(c.accesses)),
        "Index it by constants only, with #pragma unroll and a fixed size, or move it to shared "
        "memory."};
  }

  CauseWords operator()(const cause::TooManyInstructions& c) const {
    return {
        "too many instructions per byte moved",
        fmt::format("The kernel runs {} instructions per byte, and the GPU has time for only {} "
                    "while it moves that byte. {:.0f}% of them only compute addresses, test bounds "
                    "and shift data about.",
                    figure(c.per_byte), figure(c.affordable_per_byte), 100 * c.overhead_share),
        "Give each thread more outputs, so that one index and one test serve them all, and keep "
        "small values packed in words."};
  }

  CauseWords operator()(const cause::DoublePrecision& c) const {
    return {
        "double precision, as from a double literal",
        fmt::format("Each thread makes {} conversions to or from double here. A literal such as "
                    "0.5 is a double, and makes the whole expression a double.",
                    figure(c.conversions)),
        "Write 0.5f, and sqrtf instead of sqrt. Most gaming cards run doubles at 1/64 of the rate "
        "of floats."};
  }

  CauseWords operator()(const cause::Division& c) const {
    return {
        "integer division by a variable",
        fmt::format(
            "A GPU has no integer divider, so / and % take about {} instructions per thread here.",
            figure(c.instructions)),
        "Divide by a constant, use a mask for a power of two, or take the index from a second "
        "dimension of the grid."};
  }

  CauseWords operator()(const cause::PartialWarps& c) const {
    return {"blocks that do not fill their warps",
            fmt::format(
                "A block has {}, and a warp takes as long with idle lanes as with 32 busy ones.",
                counted(c.threads_per_block, "thread")),
            "Make the block a multiple of 32 threads, such as 256."};
  }

  CauseWords operator()(const cause::DivergentBranch& c) const {
    return {"divergent branches",
            fmt::format(
                "The lanes of a warp take different paths here {:.0f}% of the time, and the "
                "warp runs both paths. Only {} of 32 lanes are active in the average instruction.",
                100 * c.divergent_share, figure(c.active_lanes)),
            "Arrange the work so that neighbouring threads take the same path."};
  }

  CauseWords operator()(const cause::ManyBarriers& c) const {
    return {"little work between barriers",
            fmt::format(
                "A warp waits at {} barriers, with only {} instructions between one and the next.",
                figure(c.barriers), figure(c.instructions_between)),
            "Let each thread work through many elements first, and use shuffles within a warp."};
  }

  CauseWords operator()(const cause::IdleBlocks& c) const {
    return {
        "a grid larger than the data",
        fmt::format("{:.0f}% of the {:.0f} blocks neither read nor write global memory, and each "
                    "must still be started.",
                    100 * c.idle_share, c.blocks),
        "Divide the size by the number of outputs per block. If each thread now computes several "
        "outputs, shrink the grid to match."};
  }

  CauseWords operator()(const cause::SmallBlocks& c) const {
    return {"too many small blocks",
            fmt::format("{:.0f} blocks of {} take {} µs just to start.", c.blocks,
                        counted(c.threads_per_block, "thread"), figure(c.start_us)),
            "Use blocks of about 256 threads, or give each thread more to do."};
  }

  CauseWords operator()(const cause::SmallGrid& c) const {
    return {"too few threads to fill the GPU",
            fmt::format("The grid has {}, and there is room for {:.0f} at once. While these blocks "
                        "wait, nothing else can run.",
                        counted(static_cast<size_t>(c.blocks), "block"), c.room_for_blocks),
            "Share the work among more threads: one thread per element, or one warp per row."};
  }

  CauseWords operator()(const cause::LowOccupancy& c) const {
    return {"low occupancy",
            fmt::format("At {} registers per thread and {} bytes of shared memory per block, only "
                        "{:.0f}% of a multiprocessor's warps fit, limited by {}. That is too few "
                        "to hide this wait.",
                        c.registers, c.shared_bytes, 100 * c.occupancy, name_of(c.limited_by)),
            "Use a smaller tile, or fewer values per thread."};
  }

  CauseWords operator()(const cause::SerialLoads& c) const {
    return {
        "loads that wait for one another",
        fmt::format(
            "A warp makes {} trips to memory one after another, of about {:.0f} cycles each.",
            figure(c.round_trips), c.cycles_each),
        "Issue several loads before the first is used: unroll the loop, and load into registers "
        "ahead of any store or branch."};
  }

  CauseWords operator()(const cause::UnusedBytes& c) const {
    const std::string lanes =
        c.stride_bytes > 0
            ? fmt::format("Each lane uses {} out of every {} in {}", counted(c.size, "byte"),
                          c.stride_bytes, array_words(c.array))
            : fmt::format("The lanes use {} at a time, from all over {}", counted(c.size, "byte"),
                          array_words(c.array));
    return {"bytes that are moved and never used",
            fmt::format("{}. Memory moves whole sectors of 32 bytes, so this {} uses only {:.0f}% "
                        "of what it moves.",
                        lanes, noun_for(c.type), 100 * c.used_share),
            "Store the values that are used together side by side. For an array of structs, give "
            "each field an array of its own."};
  }

  CauseWords operator()(const cause::Spills& c) const {
    return {
        "registers that spill to local memory",
        fmt::format(
            "The kernel has {} registers per thread, and {} more bytes of its values did not fit. "
            "Each thread makes about {} accesses to memory to save and restore them.",
            c.registers, c.bytes, figure(c.accesses)),
        c.registers < 255
            ? "Allow more registers, by asking for fewer blocks or threads in __launch_bounds__ or "
              "by raising -maxrregcount, or keep fewer values per thread."
            : "Keep fewer values per thread, since no thread can have more registers than that."};
  }

  CauseWords operator()(const cause::TailWave& c) const {
    const auto blocks = static_cast<int64_t>(c.blocks);
    return {
        "a last wave of blocks that leaves most of the GPU idle",
        fmt::format("{} blocks are shared among {} multiprocessors, so {} of them get {} blocks "
                    "and the rest get {}. The launch lasts until the former have finished.",
                    blocks, c.multiprocessors, blocks % c.multiprocessors,
                    blocks / c.multiprocessors + 1, blocks / c.multiprocessors),
        fmt::format("Launch as many blocks as fit at once, which is {:.0f} here, and loop over the "
                    "data. Or use many more blocks with less work each.",
                    c.room_for_blocks)};
  }

  CauseWords operator()(const cause::Imbalance& c) const {
    return {"work that is shared unequally",
            fmt::format("The busiest warp or block does {} times the average's work, and the rest "
                        "of the GPU waits for it.",
                        figure(c.times_the_average)),
            "Give every thread a similar share: split long rows or loops among a warp, or among "
            "several blocks."};
  }

  CauseWords operator()(const cause::SmallLaunches& c) const {
    return {
        "many launches with little work in each",
        fmt::format(
            "This line makes {:.0f} launches. Each has about {} of work, and takes {} to start.",
            c.launches, duration_text(c.work_us), duration_text(c.overhead_us)),
        "Do the work of the whole loop in one launch. If each step needs the one before, capture "
        "the launches in a graph."};
  }

  CauseWords operator()(const cause::SmallCopies& c) const {
    return {
        "many small copies",
        fmt::format("This line makes {:.0f} copies of {:.0f} bytes on average. Each takes {} to "
                    "start, which is longer than its bytes take.",
                    c.copies, c.bytes_each, duration_text(c.overhead_us)),
        "Put the data side by side and copy it in one call, or keep it on the GPU between steps."};
  }

  CauseWords operator()(const cause::PageableCopies& c) const {
    return {
        "copies of pageable memory",
        fmt::format(
            "This line copies {} MB of ordinary host memory, which the driver must first move to a "
            "buffer of its own. That runs at {:.0f} GB/s, where pinned memory would reach {:.0f}.",
            figure(c.bytes / 1e6), c.rate / 1000, c.pinned_rate / 1000),
        "Allocate the host's buffer once with cudaMallocHost, and reuse it."};
  }

  CauseWords operator()(const cause::SerializedStreams& c) const {
    constexpr std::array kReasons{
        "This line uses the default stream, which waits for all the others and makes them wait",
        "This copy is of pageable memory, so the host can queue nothing more until it is done",
        "The host waits here, before it has queued the next stream's work"};
    constexpr std::array kFixes{
        "Give this call a stream, using the Async form of a copy or memset.",
        "Allocate the host's buffer with cudaMallocHost.",
        "Queue the work of all the streams first, and wait once at the end."};
    const auto reason = static_cast<size_t>(c.reason);
    return {"streams that do not overlap",
            fmt::format("The work of {} streams runs one piece after another, for {}, and could "
                        "overlap into about {}. {}.",
                        c.streams, duration_text(c.time_us), duration_text(c.overlapped_us),
                        kReasons.at(reason)),
            kFixes.at(reason)};
  }

  CauseWords operator()(const cause::DeletedLoads& c) const {
    return {
        "loads that the compiler deleted",
        fmt::format("This line reads {}, but the optimized kernel never does, since nothing that "
                    "it stores depends on the values.",
                    array_words(c.array)),
        "Its time is that of a kernel without these loads. Use the values in a result before you "
        "compare it with another kernel."};
  }
};

}  // namespace

CauseWords cause_words(const Cause& cause) { return std::visit(CauseWriter(), cause.details); }

std::string title_words(const Cause& cause) {
  const std::string title = cause_words(cause).title;
  return cause.benchmark.empty() ? title : fmt::format("{} (with {})", title, cause.benchmark);
}

std::string gain_words(const Cause& cause) {
  if (cause.kind == CauseKind::DeletedLoads) return "";
  if (cause.speedup < kWorthFixing) return "Fixing this gains little until the rest is fixed.";
  return fmt::format("Fixing only this would make the {} about {:.{}f}× faster (estimated).",
                     cause.kind >= CauseKind::SmallLaunches ? "program" : "kernel", cause.speedup,
                     cause.speedup < 1.1 ? 2 : 1);
}

const char* limit_words(Limit limit) {
  constexpr std::array kWords{"the bandwidth of DRAM",
                              "the rate of sectors through the L2 cache",
                              "the rate of wavefronts through L1 and shared memory",
                              "the rate at which instructions issue",
                              "the rate of texture fetches",
                              "atomics that take turns",
                              "the rate at which blocks start",
                              "latency, with too little in flight to hide it",
                              "the cost of a launch",
                              "the copies between the host and the device"};
  return kWords.at(static_cast<size_t>(limit));
}

std::string summary_words(const Explanation& explanation, const std::string& device) {
  const std::string time = fmt::format("It takes an estimated {} on the {}",
                                       duration_text(explanation.estimate.time_us), device);
  if (explanation.at_floor) {
    return time +
           ". That is at the floor: just moving the bytes takes about as long, so there is "
           "nothing left to fix.";
  }
  return fmt::format(
      "{}, limited by {}.{}", time, limit_words(explanation.estimate.binding()),
      explanation.causes.empty() ? " No fault that we know of costs as much as 3%." : "");
}

std::string target_name(const TargetResult& target) {
  return fmt::format("no more than {:g} {}", target.limit, target.what);
}

std::string speed_requirement_words(const CheckResult& result) {
  return fmt::format(
      "at least {:.2f}× as fast as the starter on the benchmark (yours: {})", result.speedup_needed,
      result.speedup_for_targets > 0 ? fmt::format("{:.2f}×", result.speedup_for_targets)
                                     : "no estimate");
}

std::string target_words(const TargetResult& target) {
  return fmt::format("{} (yours: {:.3g})", target_name(target), target.value.value_or(0));
}

}  // namespace warplab
