#include "report/words/finding_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "report/words/api_words.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/bounds_words.hpp"
#include "report/words/pattern_words.hpp"
#include "report/words/race_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// "reads 4 bytes at ".
std::string access_words(const MemoryAccess& access) {
  return fmt::format("{} {} at ", verb_for(access.type), counted(access.bytes, "byte"));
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

// "out[5]", "out(5, 2)" or "channel 1 of out(5, 2)".
std::string output_place_words(const finding::WrongOutput& wrong) {
  std::vector<std::string> cell;
  cell.reserve(wrong.cell.size());
  for (const int coordinate : wrong.cell) cell.push_back(std::to_string(coordinate));
  return (wrong.channel ? fmt::format("channel {} of ", *wrong.channel) : "") + wrong.array +
         (cell.size() == 1 ? "[" + cell[0] + "]" : "(" + join(cell, ", ") + ")");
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
        "Every thread of a block must reach the same __syncthreads(). If the barrier is inside an "
        "`if`, move it out. If it is in a loop, give all threads the same number of iterations";
    switch (mistake) {
      case finding::Simple::EndlessLoop:
        return "is still in this loop after hundreds of millions of steps. Check that the loop's "
               "condition can become false. If the loop waits for another thread, check that the "
               "other thread can run";
      case finding::Simple::TooManySteps:
        return "is still in this loop after its block has used all the steps that a lab allows. If "
               "the loop does end, spread its work over more threads and blocks";
      case finding::Simple::AtomicOnLocal:
        return "uses an atomic operation on a local variable. Atomic operations work only on "
               "global and shared memory";
      case finding::Simple::FreedTexture:
        return "reads a texture whose memory has been freed. Free that memory only after the last "
               "use";
      case finding::Simple::NotATexture:
        return "reads a texture through a value that is not a texture object. Check that "
               "cudaCreateTextureObject succeeded, and that the object has not been destroyed";
      case finding::Simple::BadFreeOnDevice:
        return "frees a pointer that did not come from malloc in a kernel, or that has been freed "
               "already";
      case finding::Simple::NotCooperative:
        return "waits for the whole grid, which is safe only if all of its blocks run at the same "
               "time. Start this kernel with cudaLaunchCooperativeKernel";
      case finding::Simple::BarrierNeverReached:
        return fmt::format("waits at this barrier for threads that never reach it. {}",
                           kBarrierAdvice);
      case finding::Simple::BarrierSkipped:
        return fmt::format(
            "waits at this barrier, but {} skips it and goes on to {}. That causes a race on {}. "
            "{}",
            thread_words(other_), other_line_words(), array_words(memory_.array), kBarrierAdvice);
      case finding::Simple::DifferentBarriers:
        break;
    }
    return fmt::format("waits at this barrier while {} waits at a different one, on {}. {}",
                       thread_words(other_), other_line_words(), kBarrierAdvice);
  }

  std::string operator()(const finding::OutsideArray& outside) const {
    return access_words(outside.access) + outside_array_words(outside, memory_);
  }

  std::string operator()(const finding::WildAddress& wild) const {
    return access_words(wild.access) + wild_address_words(wild);
  }

  std::string operator()(const finding::ProtectedStore& store) const {
    const std::string start = access_words(store.access) + array_place_words(memory_);
    if (store.writable_row_bytes == 0)
      return start +
             ", but that array is read-only. Write results to the output or to scratch memory";
    const bool has_elements = memory_.is_from_lab;
    const size_t length = store.writable_row_bytes / (has_elements ? memory_.element_size : 1);
    if (has_elements && memory_.pitch == 0)
      return fmt::format(
          "{}, but that array has only {}. Guard the store so that threads past the end skip it",
          start, counted(length, "element"));
    return fmt::format(
        "{}, but each row has only {}. The padding after a row must not be written, so guard the "
        "store",
        start, counted(length, has_elements ? "column" : "byte"));
  }

  std::string operator()(const finding::Misaligned& wide) const {
    return fmt::format(
        "{0}{1}. An access of {2} bytes must start at an address that is a multiple of {2}, and "
        "this address is {3} past one. Check the index, the row length and the alignment of the "
        "array",
        access_words(wide.access),
        finding_.memory ? array_place_words(memory_) : fmt::format("address {:#x}", wide.address),
        wide.access.bytes, counted(wide.address % std::max(wide.access.bytes, 1), "byte"));
  }

  std::string operator()(const finding::Race& race) const {
    return fmt::format(
        "{} {}, and {} {} it on {}. Nothing decides which of the two comes first. {}",
        verb_for(race.type), array_place_words(memory_), thread_words(other_),
        verb_for(race.other_type), other_line_words(),
        race_advice(race, memory_.array, std::max(finding_.line, other_.line)));
  }

  std::string operator()(const finding::StreamRace& race) const {
    std::string other = other_.file.empty() ? "an earlier call" : other_line_words();
    const SourceLine& launch = race.other.queued_at;
    if (!launch.file.empty() && !(launch == SourceLine{other_.file, other_.line}))
      other += fmt::format(" (launched at {})", line_words(launch.file, launch.line));
    return stream_race_words(race, array_place_words(memory_), other);
  }

  std::string operator()(const finding::Uninitialized& value) const {
    constexpr std::array kUses{"decides a branch", "is used in an address",
                               "is stored in global memory", "is printed",
                               "is used in an atomic operation"};
    return fmt::format("{}. That value {} on {}. {}", what_was_read(value),
                       kUses.at(static_cast<size_t>(value.use)),
                       line_words(value.used_at.file, value.used_at.line), advice_for(value));
  }

  std::string operator()(const finding::WrongMask& wrong) const {
    using Reason = finding::WrongMask::Reason;
    if (wrong.reason == Reason::NeedsWholeWarp) {
      return fmt::format(
          "makes this tensor core call without lane {}. All 32 lanes of a warp must make the call "
          "together, so a branch around it may depend on the warp's index but not on the thread's",
          wrong.lane);
    }
    if (wrong.reason == Reason::CallerLeftOut) {
      return fmt::format(
          "is lane {} of its warp, but the mask {:#010x} in this call leaves that lane out. The "
          "mask must have a bit set for every lane that makes the call. For a whole warp it is "
          "0xffffffff",
          wrong.lane, wrong.mask);
    }
    return fmt::format(
        "waits here for the lanes in the mask {:#010x}, but lane {} {}. Every lane in the mask "
        "must make the call, with the same mask. Move the call out of the branch, or get the mask "
        "from __ballot_sync before the branch",
        wrong.mask, wrong.lane,
        wrong.reason == Reason::LaneNeverComes ? "never gets here" : "passes a different mask");
  }

  std::string operator()(const finding::BadFunctionPointer& pointer) const {
    return fmt::format(
        "calls a function through the pointer {:#x}, which does not point to a device function. If "
        "this is a virtual call, the object must be created on the device",
        pointer.address);
  }

  std::string operator()(const finding::StackOverflow& overflow) const {
    return fmt::format(
        "overflows its stack of {} bytes in `{}`, {} calls deep. Check that the recursion ends. If "
        "it does, use a loop instead, or raise cudaLimitStackSize with cudaDeviceSetLimit",
        overflow.limit_bytes, overflow.function, overflow.depth);
  }

  std::string operator()(const finding::TooFewStores& stores) const {
    return fmt::format(
        "the kernels store only {} of the output's {} bytes. Check that the grid, or a loop in the "
        "kernel, covers the whole output",
        stores.stored_bytes, stores.output_bytes);
  }

  std::string operator()(const finding::FailedCall& call) const { return failed_call_words(call); }

  std::string operator()(const finding::GpuError& error) const {
    const char* meaning = "A call to the CUDA runtime failed";
    if (finding_.kind == FindingKind::OutOfBounds)
      meaning = "A kernel read or wrote far outside its arrays";
    if (finding_.kind == FindingKind::NoProgress) meaning = "A kernel did not end in time";
    if (finding_.kind == FindingKind::Misaligned)
      meaning = "An access of N bytes must start at an address that is a multiple of N";
    if (finding_.kind == FindingKind::InvalidLaunch)
      meaning =
          "The launch was refused. A block can have at most 1024 threads and 48 KB of shared "
          "memory, and no size of the grid or block may be zero";
    return fmt::format("CUDA reports \"{}\". {}", error.cuda_message, meaning);
  }

  std::string operator()(const finding::GpuTimeout& timeout) const {
    return fmt::format(
        "a kernel was still running after {:g} s. Look for a loop that never ends, or a thread "
        "that waits for something that never happens",
        timeout.seconds);
  }

  std::string operator()(const finding::StrayWrite& stray) const {
    return stray_write_words(stray);
  }

  std::string operator()(const finding::WrongOutput& wrong) const {
    const int digits = wrong.element_size == 8 ? 17 : 10;
    std::string text = fmt::format(
        "in {}, {} {}, but it should be {:.{}g}",
        case_words(finding_.case_number, wrong.case_name, finding_.case_launch),
        output_place_words(wrong),
        wrong.actual ? fmt::format("is {:.{}g}", *wrong.actual, digits) : "was never written",
        wrong.expected, digits);
    if (wrong.tolerance > 0) text += fmt::format(" (within {:.2g})", wrong.tolerance);
    if (wrong.wrong_values > 1)
      text += fmt::format(". In all, {} {} are wrong", wrong.wrong_values,
                          wrong.cell.size() == 1 ? "elements" : "values");
    return wrong.patterns.empty() ? text : text + ". " + pattern_words(wrong);
  }

 private:
  // Another line, as seen from the finding's own.
  std::string line_words(const std::string& file, int line) const {
    if (file != finding_.file && !file.empty()) return file_and_line(file, line);
    return line == finding_.line ? "this same line" : fmt::format("line {}", line);
  }

  std::string other_line_words() const { return line_words(other_.file, other_.line); }

  std::string what_was_read(const finding::Uninitialized& value) const {
    using From = finding::Uninitialized::Source;
    if (value.source == From::Variable) return "uses a variable that has not been given a value";
    if (value.source == From::Local)
      return "reads a local variable or array element that has not been given a value";
    if (value.source == From::Shuffle)
      return fmt::format("shuffles a value from lane {}, which takes no part in the call",
                         value.source_lane);
    return finding_.memory ? "reads " + array_place_words(memory_) + ", which nothing has written"
                           : "reads memory that nothing has written";
  }

  std::string advice_for(const finding::Uninitialized& value) const {
    using From = finding::Uninitialized::Source;
    if (value.source == From::Shuffle)
      return "Keep every lane running and in the mask. Give a lane that has no data a neutral "
             "value, such as 0 in a sum";
    if (value.source == From::Global && memory_.is_from_lab &&
        value.use == finding::Uninitialized::Use::Branch)
      return "The output and the scratch memory start with garbage in them. If this is a flag that "
             "another block sets, clear it before the kernel starts";
    if (value.source == From::Global && memory_.is_from_lab)
      return "The output and the scratch memory start with garbage in them, so launch() must write "
             "each element before it reads that element";
    if (value.source == From::Global)
      return "cudaMalloc does not clear memory, so fill it first with a copy, a kernel or "
             "cudaMemset. If you do fill it, check the size, which is in bytes";
    if (value.source != From::Shared) return "Give the variable a value where it is declared";
    const std::string advice =
        "Shared memory starts with garbage in it, so every element that is read must be written "
        "first";
    if (value.has_async_copies)
      return advice +
             ". An asynchronous copy has written nothing until you end its batch and wait for that "
             "batch. After the wait, you also need a barrier";
    if (!finding_.other) return advice + ". In a tile, that includes the halo and its corners";
    return fmt::format(
        "{}. Note that {} exited without reaching the barrier on {}. If that thread has elements "
        "to fill, let it fill them and reach the barrier, and guard only its accesses to global "
        "memory",
        advice, thread_words(other_), other_line_words());
  }

  const Finding& finding_;
  ArrayOffset memory_;
  ThreadLocation other_;
};

}  // namespace

std::string finding_words(const Finding& finding) {
  std::string text = (finding.thread ? thread_words(*finding.thread) + " " : "") +
                     std::visit(FindingWriter(finding), finding.details);
  if (finding.case_name.empty() || std::holds_alternative<finding::WrongOutput>(finding.details))
    return text;
  return fmt::format("{}. This happened in {}", text,
                     case_words(finding.case_number, finding.case_name, finding.case_launch));
}

}  // namespace warplab
