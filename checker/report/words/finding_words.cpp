#include "report/words/finding_words.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "report/words/api_words.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/pattern_words.hpp"
#include "report/words/race_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string access_words(const MemoryAccess& access) {
  return fmt::format("{} {}", verb_for(access.type), counted(access.bytes, "byte"));
}

// "5" or "(5, 2)".
std::string coordinates_words(const Coordinates& at) {
  if (at.dimensions == 1) return std::to_string(at.xyz[0]);
  return at.dimensions == 2 ? fmt::format("({}, {})", at.xyz[0], at.xyz[1])
                            : fmt::format("({}, {}, {})", at.xyz[0], at.xyz[1], at.xyz[2]);
}

std::string thread_words(const ThreadLocation& thread) {
  return fmt::format("thread {} of block {}", coordinates_words(thread.thread),
                     coordinates_words(thread.block));
}

// Goes on from the name of the thread, if the finding has one.
class FindingWriter {
 public:
  explicit FindingWriter(const Finding& finding)
      : finding_(finding),
        memory_(finding.memory.value_or(ArrayOffset())),
        other_(finding.other.value_or(ThreadLocation())) {}

  std::string operator()(finding::Simple mistake) const {
    constexpr const char* kBarrierAdvice =
        ". Every thread of a block must reach the same __syncthreads(). Take it out of the branch, "
        "or give all threads the same number of loop iterations";
    switch (mistake) {
      case finding::Simple::EndlessLoop:
        return "is still in this loop after hundreds of millions of steps. Check that the loop's "
               "condition can become false, and that what it waits for can happen";
      case finding::Simple::TooManySteps:
        return "is still in this loop when its block has used all the steps that a lab allows. If "
               "the "
               "loop does end, spread its work over more threads and blocks";
      case finding::Simple::AtomicOnLocal:
        return "applies an atomic to a local variable. Atomics work on global and shared memory "
               "only";
      case finding::Simple::FreedTexture:
        return "fetches from a texture whose memory has been freed. Free it after the last use";
      case finding::Simple::NotATexture:
        return "fetches from something that is not a texture object. Check that "
               "cudaCreateTextureObject succeeded, and that the object has not been destroyed";
      case finding::Simple::BadFreeOnDevice:
        return "frees a pointer that did not come from malloc on the device, or frees it twice";
      case finding::Simple::NotCooperative:
        return "waits for the whole grid, which is safe only if all of its blocks run at once. "
               "Start this kernel with cudaLaunchCooperativeKernel";
      case finding::Simple::BarrierNeverReached:
        return std::string("waits at this barrier for threads that never come") + kBarrierAdvice;
      case finding::Simple::BarrierSkipped:
        return fmt::format("waits at this barrier, but {} skips it{}", thread_words(other_),
                           kBarrierAdvice);
      case finding::Simple::DifferentBarriers:
        break;
    }
    return fmt::format("waits at this barrier while {} waits at another, at {}{}",
                       thread_words(other_), line_words(other_.file, other_.line), kBarrierAdvice);
  }

  std::string operator()(const finding::OutsideArray& outside) const {
    using Reason = finding::OutsideArray::Reason;
    const std::string start = access_words(outside.access) + " at " + place_words();
    if (outside.reason == Reason::Freed)
      return start + ", which has been freed. Call cudaFree only after the last use";
    const std::string advice = bounds_advice(outside);
    return fmt::format("{}, which has {}{}", start, counted(outside.array_bytes, "byte"),
                       advice.empty() ? "" : ". " + advice);
  }

  std::string operator()(const finding::WildAddress& wild) const {
    if (wild.reason == finding::WildAddress::Reason::NoLocalArray) {
      return access_words(wild.access) +
             " outside its own local arrays. Check the index, and that no pointer outlives its "
             "function";
    }
    constexpr std::array kExplanations{
        "is in no shared array. Check the index",
        "is a null pointer plus an offset, or host memory. Check that cudaMalloc was called on "
        "this "
        "pointer, and that it succeeded",
        "is host memory. A kernel needs a pointer from cudaMalloc or cudaMallocManaged, and so "
        "does "
        "any pointer inside a struct",
        "is in no allocation. Check the pointer, and whether the index has overflowed"};
    return fmt::format(
        "{} at {} {}", access_words(wild.access),
        wild.address ? fmt::format("address {:#x}, which", *wild.address) : "an address that",
        kExplanations.at(static_cast<size_t>(wild.reason)));
  }

  std::string operator()(const finding::ProtectedStore& store) const {
    const std::string start = access_words(store.access) + " at " + place_words();
    if (store.writable_row_bytes == 0)
      return start + ", which is read-only. Put results in the output or in scratch memory";
    return fmt::format(
        "{}, whose rows end at byte {}. The padding must not be written, so guard the store", start,
        store.writable_row_bytes);
  }

  std::string operator()(const finding::Misaligned& wide) const {
    return fmt::format(
        "{} at {}, which is {} past a multiple of {}. A wide access must start on a multiple of "
        "its "
        "size, so align the array, its pitch and the index",
        access_words(wide.access),
        finding_.memory ? place_words() : fmt::format("address {:#x}", wide.address),
        wide.address % std::max(wide.access.bytes, 1), wide.access.bytes);
  }

  std::string operator()(const finding::Race& race) const {
    return fmt::format("{} {}, which {} {} at {}, and nothing orders the two. {}",
                       verb_for(race.type), place_words(), thread_words(other_),
                       verb_for(race.other_type), line_words(other_.file, other_.line),
                       race_advice(race, memory_.array));
  }

  std::string operator()(const finding::StreamRace& race) const {
    std::string other =
        other_.file.empty() ? "an earlier call" : line_words(other_.file, other_.line);
    const SourceLine& launch = race.other.queued_at;
    if (!launch.file.empty() && !(launch == SourceLine{other_.file, other_.line}))
      other += fmt::format(" (launched at {})", line_words(launch.file, launch.line));
    return stream_race_words(race, place_words(), other);
  }

  std::string operator()(const finding::Uninitialized& value) const {
    constexpr std::array kUses{"decides a branch", "is used in an address", "reaches global memory",
                               "is printed", "goes into an atomic"};
    constexpr std::array kAdvice{
        "cudaMalloc does not clear memory, so copy to it or cudaMemset it first",
        "Shared memory starts as garbage. Fill every cell that is read, including the halo and its "
        "corners, and wait for any asynchronous copy",
        "Give it a value where it is declared", "Give it a value where it is declared",
        "Keep every lane alive and in the mask, with a neutral value where it has no data"};
    return fmt::format("{}, and the value {} at {}. {}", what_was_read(value),
                       kUses.at(static_cast<size_t>(value.use)),
                       line_words(value.used_at.file, value.used_at.line),
                       kAdvice.at(static_cast<size_t>(value.source)));
  }

  std::string operator()(const finding::WrongMask& wrong) const {
    using Reason = finding::WrongMask::Reason;
    if (wrong.reason == Reason::NeedsWholeWarp) {
      return fmt::format(
          "makes this tensor-core call without lane {}. All 32 lanes of a warp must make it "
          "together, so branch on the warp's index and not on the thread's",
          wrong.lane);
    }
    if (wrong.reason == Reason::CallerLeftOut) {
      return fmt::format(
          "is lane {}, and makes this call with the mask {:#010x}, which leaves it out. The mask "
          "must "
          "name every lane that calls, which is 0xffffffff for a whole warp",
          wrong.lane, wrong.mask);
    }
    return fmt::format(
        "waits here for the lanes in the mask {:#010x}, but lane {} {}. Every lane in the mask "
        "must "
        "make the call with the same mask. Move the call out of the branch, or take the mask from "
        "__ballot_sync before the branch",
        wrong.mask, wrong.lane,
        wrong.reason == Reason::LaneNeverComes ? "never gets here" : "gives another mask");
  }

  std::string operator()(const finding::BadFunctionPointer& pointer) const {
    return fmt::format(
        "calls through the pointer {:#x}, which does not point to a device function. "
        "An object with virtual functions must be created on the device",
        pointer.address);
  }

  std::string operator()(const finding::StackOverflow& overflow) const {
    return fmt::format(
        "overflows its stack of {} bytes in `{}`, {} calls deep. Check that the recursion ends. If "
        "it "
        "does, use a loop, or raise cudaLimitStackSize with cudaDeviceSetLimit",
        overflow.limit_bytes, overflow.function, overflow.depth);
  }

  std::string operator()(const finding::TooFewStores& stores) const {
    return fmt::format(
        "the kernels store only {} of the output's {} bytes. Check that the grid, or a loop in the "
        "kernel, covers all of it",
        stores.stored_bytes, stores.output_bytes);
  }

  std::string operator()(const finding::FailedCall& call) const { return failed_call_words(call); }

  std::string operator()(const finding::GpuError& error) const {
    const char* meaning = "A runtime call failed";
    if (finding_.kind == FindingKind::OutOfBounds)
      meaning = "A kernel read or wrote far outside its buffers";
    if (finding_.kind == FindingKind::NoProgress) meaning = "A kernel did not end in time";
    if (finding_.kind == FindingKind::Misaligned)
      meaning = "An access of N bytes must start at a multiple of N";
    if (finding_.kind == FindingKind::InvalidLaunch)
      meaning =
          "The launch was refused. A block has at most 1024 threads and 48 KB of shared "
          "memory, and no size may be zero";
    return fmt::format("CUDA reports \"{}\". {}", error.cuda_message, meaning);
  }

  std::string operator()(const finding::GpuTimeout& timeout) const {
    return fmt::format(
        "a kernel was still running after {:g} s. Look for a loop that never ends, or "
        "a wait that nobody answers",
        timeout.seconds);
  }

  std::string operator()(const finding::StrayWrite& stray) const {
    using Where = finding::StrayWrite::Where;
    if (stray.where == Where::Input) {
      return fmt::format("the input `{}` was changed at x = {} in row {}. Inputs are read-only",
                         stray.buffer, stray.x, stray.row);
    }
    std::string where = fmt::format("the padding of `{}`, at x = {} in row {}, which is {} wide",
                                    stray.buffer, stray.x, stray.row, stray.width);
    if (stray.where == Where::BeforeStart)
      where = fmt::format("{} bytes before the start of `{}`", -stray.offset, stray.buffer);
    if (stray.where == Where::PastLastRow)
      where = fmt::format("past the last row of `{}`", stray.buffer);
    return fmt::format("a store hit {}. Threads outside the output must not store", where);
  }

  std::string operator()(const finding::WrongOutput& wrong) const {
    const int digits = wrong.element_size == 8 ? 17 : 9;
    std::vector<std::string> cell;
    cell.reserve(wrong.cell.size());
    for (const int coordinate : wrong.cell) cell.push_back(std::to_string(coordinate));
    std::string text = fmt::format(
        "in {}, {}{}{} {} where {:.{}g} is expected",
        case_words(finding_.case_number, wrong.case_name, finding_.case_launch), wrong.array,
        cell.size() == 1 ? "[" + cell[0] + "]" : "(" + join(cell, ", ") + ")",
        wrong.channel ? fmt::format(", channel {},", *wrong.channel) : "",
        wrong.actual ? fmt::format("is {:.{}g}", *wrong.actual, digits) : "was never written",
        wrong.expected, digits);
    if (wrong.tolerance > 0) text += fmt::format(" (within {:.2g})", wrong.tolerance);
    if (wrong.wrong_values == 2) text += ", and 1 more value is wrong";
    if (wrong.wrong_values > 2)
      text += fmt::format(", and {} more values are wrong", wrong.wrong_values - 1);
    if (!wrong.patterns.empty()) text += ". " + pattern_words(wrong);
    return text;
  }

 private:
  // Only evidence, and no advice, where the accesses go too far for the usual reasons.
  std::string bounds_advice(const finding::OutsideArray& outside) const {
    using Reason = finding::OutsideArray::Reason;
    switch (outside.reason) {
      case Reason::BeforeStart:
        return "That is before its start, so guard the index from below too";
      case Reason::PastDynamicShared:
        return "Its size, in bytes, is the third argument in <<<grid, block, bytes>>>";
      case Reason::Overflow:
        return "The index is in range but for its sign, so it has overflowed 32 bits. Compute it "
               "in size_t, with a cast before the multiplication";
      case Reason::UnsignedBelowZero:
        return "That is just under 2^32 elements too far, so an unsigned index has gone below zero "
               "and wrapped. Use an int for it, and guard it from below";
      case Reason::SignedByte:
        return "The index comes from a signed char, so a byte above 127 is negative. Use unsigned "
               "char";
      case Reason::IndexFromMemory:
        return "The index comes from a value in memory, so check that value and what wrote it";
      case Reason::Fragment:
        return "A fragment covers several rows, which are its leading dimension apart. Check that "
               "argument, and that the whole tile lies inside the matrix";
      default:
        break;
    }
    if (memory_.array.kind == ArrayName::Kind::Shared)
      return "Check the array's size against the block's, including the halo";
    const auto bytes = static_cast<int64_t>(outside.array_bytes);
    const int64_t reach = outside.furthest_offset + outside.access.bytes;
    const int64_t block_bytes = int64_t{outside.threads_per_block} * outside.access.bytes;
    const int64_t element = memory_.element_size;
    if (element > 1 && reach >= element * bytes && reach < element * bytes + block_bytes &&
        reach - bytes > block_bytes)
      return fmt::format(
          "The accesses reach {} times as far, so the allocation's size was probably given in "
          "elements and not in bytes",
          element);
    if (reach - bytes <= std::max({8 * block_bytes, bytes / 2, 64 * memory_.pitch}))
      return "Guard the access for threads past the end";
    return fmt::format("The furthest access on this line is at offset {}", outside.furthest_offset);
  }

  // "offset 20 (element 5) of `in`".
  std::string place_words() const {
    const int64_t offset = memory_.offset;
    std::string detail;
    if (memory_.pitch > 0 && offset >= 0) {
      detail = fmt::format(" (row {}, byte {})", offset / memory_.pitch, offset % memory_.pitch);
    } else if (memory_.element_size > 1 && offset % memory_.element_size == 0) {
      detail = fmt::format(" (element {})", offset / memory_.element_size);
    }
    return fmt::format("offset {}{} of {}", offset, detail, array_words(memory_.array));
  }

  // Another line, as seen from the finding's own.
  std::string line_words(const std::string& file, int line) const {
    if (file != finding_.file && !file.empty()) return file_and_line(file, line);
    return line == finding_.line ? "this same line" : fmt::format("line {}", line);
  }

  std::string what_was_read(const finding::Uninitialized& value) const {
    using From = finding::Uninitialized::Source;
    if (value.source == From::Variable) return "uses a variable that has not been given a value";
    if (value.source == From::Local)
      return "reads a local variable or array element that has not been given a value";
    if (value.source == From::Shuffle)
      return fmt::format("shuffles a value from lane {}, which takes no part in the call",
                         value.source_lane);
    return finding_.memory ? "reads " + place_words() + ", which nothing has written"
                           : "reads memory that nothing has written";
  }

  const Finding& finding_;
  ArrayOffset memory_;
  ThreadLocation other_;
};

}  // namespace

std::string finding_words(const Finding& finding) {
  const bool names_its_case = std::holds_alternative<finding::WrongOutput>(finding.details);
  return (finding.thread ? thread_words(*finding.thread) + " " : "") +
         std::visit(FindingWriter(finding), finding.details) +
         (names_its_case || finding.case_name.empty()
              ? ""
              : ". This happened in " +
                    case_words(finding.case_number, finding.case_name, finding.case_launch));
}

}  // namespace warplab
