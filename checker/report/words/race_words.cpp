#include "report/words/race_words.hpp"

#include <fmt/format.h>
#include <array>

namespace warplab {
namespace {

using Between = finding::Race::Between;
using Side = finding::StreamRace::Side;

using Attempt = finding::Race::Attempt;

// The least that orders every pair of threads that this race was seen between.
const char* barrier_for(const finding::Race& race) {
  return race.between == Between::Lanes ? "__syncwarp()" : "__syncthreads()";
}

std::string advice_between_blocks(const finding::Race& race) {
  std::string why =
      "The two threads are in different blocks, and __syncthreads() works only within a block";
  if (race.attempt == Attempt::Fence)
    why = fmt::format("The fence on line {} does not make another block wait", race.attempt_line);
  return why + ". Write the results to a separate array, or split the work into two kernels";
}

// For two lines in one block. It names any call that the user has put between them already.
std::string advice_within_block(const finding::Race& race, int last_line) {
  const int line = race.attempt_line;
  const bool is_one_warp = race.between == Between::Lanes;
  switch (race.attempt) {
    case Attempt::BarrierPassed:
      return fmt::format(
          "The barrier on line {} orders them within one iteration of the loop, but a fast thread "
          "can start the next iteration while a slow one is still on line {}. Add a second "
          "__syncthreads() after line {}, at the end of the loop that contains the first one",
          line, last_line, last_line);
    case Attempt::BarrierNotPassed:
      return fmt::format(
          "The barrier on line {} does not help, because these threads did not run it between the "
          "two accesses. Move it out of its `if` or loop, so that every thread of the block runs "
          "it",
          line);
    case Attempt::WarpBarrier:
      if (is_one_warp)
        return fmt::format(
            "The __syncwarp() on line {} is not enough. Both threads must call it, and be in its "
            "mask. In a loop, a second one is needed after line {}",
            line, last_line);
      return fmt::format(
          "The call on line {} orders only the threads of one warp, and this race is also between "
          "warps. Use __syncthreads() there instead",
          line);
    case Attempt::Fence:
      return fmt::format("The fence on line {} does not make any thread wait. Use {} there instead",
                         line, barrier_for(race));
    case Attempt::None:
      break;
  }
  if (is_one_warp)
    return "The two threads are in one warp, but the threads of a warp do not always run in step. "
           "Put __syncwarp() between the two accesses";
  return "Put __syncthreads() between the two accesses, at a point that every thread of the block "
         "reaches";
}

std::string advice_within_line(const finding::Race& race, bool is_shared) {
  const std::string what = "This line reads elements that other threads overwrite. ";
  if (race.between == Between::Blocks || !is_shared)
    return what + "Write the results to a separate array";
  const std::string fix =
      fmt::format("into a variable first, then call {}, and then write", barrier_for(race));
  const char* where = race.between == Between::Lanes ? "warp" : "block";
  const bool has_barrier_after =
      race.attempt == Attempt::BarrierPassed ||
      (race.attempt == Attempt::WarpBarrier && race.between == Between::Lanes);
  if (has_barrier_after)
    return fmt::format("{}Read {}. Every thread of the {} must make that call", what, fix, where);
  return fmt::format(
      "{}Every thread of the {} must call {} after each such step, outside any `if` that only some "
      "of them enter. If a step reads what other threads write in that same step, also read {}",
      what, where, barrier_for(race), fix);
}

std::string advice_for_reason(const finding::Race& race, bool is_shared, int last_line) {
  using Reason = finding::Race::Reason;
  const bool blocks = race.between == Between::Blocks;
  const char* fence = blocks ? "__threadfence()" : "__threadfence_block()";
  const char* narrow = blocks && race.has_block_fences
                           ? ". A fence of block scope orders nothing between blocks"
                           : "";
  switch (race.reason) {
    case Reason::LostUpdate:
      return "Several threads read this element and write it back, so some updates are lost. Use "
             "an atomic operation such as atomicAdd, or give each thread its own element";
    case Reason::SameCell:
      return "Several threads write different values to this element. Give each thread its own "
             "element, or let only one of them write";
    case Reason::InPlace:
      return advice_within_line(race, is_shared);
    case Reason::PlainAgainstAtomic:
      return "Only one of the two accesses is atomic, and an atomic operation is safe only against "
             "other atomic operations. " +
             (blocks
                  ? "Make both atomic. But if the ordinary access sets a starting value or reads "
                    "the final one, move it out of this kernel instead"
                  : advice_within_block(race, last_line));
    case Reason::BlockScopedAtomic:
      return "An atomic operation of block scope, such as atomicAdd_block, is atomic only within "
             "its own block. Use the form without _block";
    case Reason::FlagWithoutFence:
      return fmt::format(
          "One thread signals to the other through a flag or counter, but the flag can become "
          "visible before the data does. The first thread must call {} after its access to the "
          "data and before it updates the flag. It must not write that data again afterwards{}",
          fence, narrow);
    case Reason::LockWithoutFence:
      return fmt::format(
          "A lock protects only the accesses that lie between two fences. Make both accesses while "
          "holding the lock, with {} after taking it and again before releasing it{}",
          fence, narrow);
    case Reason::MissingGridBarrier:
      if (race.attempt != Attempt::BarrierPassed) return "Put grid.sync() between the two accesses";
      return fmt::format(
          "The barrier on line {} is not enough. Between blocks it must be grid.sync(), and in a "
          "loop a second grid.sync() is needed after line {}",
          race.attempt_line, last_line);
    case Reason::Unordered:
      break;
  }
  return blocks ? advice_between_blocks(race) : advice_within_block(race, last_line);
}

std::string stream_words(int stream) {
  return stream == 0 ? "the default stream" : fmt::format("stream {}", stream);
}

std::string work_words(const Side& side) {
  constexpr std::array kNames{
      "", "a copy", "a memset", "cudaMallocAsync", "cudaFreeAsync", "a host function", "the host"};
  const std::string name = side.work == Work::Kernel ? "the kernel " + side.kernel
                                                     : kNames.at(static_cast<size_t>(side.work));
  return side.work >= Work::HostFunction ? name : name + " in " + stream_words(side.stream);
}

std::string missing_wait(const finding::StreamRace& race) {
  if (race.in_one_graph)
    return "Neither node of the graph depends on the other. Add a dependency between them. If the "
           "graph is captured from streams, do that with an event";
  if (race.own.work == Work::Host) {
    return fmt::format(
        "The call that queued that work returned before the work was done. Wait for it first, with "
        "{}",
        race.other.stream == 0
            ? "cudaDeviceSynchronize()"
            : "cudaStreamSynchronize on that stream, or cudaEventSynchronize on an event after it");
  }
  const char* why =
      race.own.work != Work::HostFunction && (race.own.stream == 0 || race.other.stream == 0)
          ? "A non-blocking stream and the default stream do not wait for each other. "
          : "";
  return fmt::format(
      "{}The later stream must wait, with cudaStreamWaitEvent, for an event that is recorded after "
      "the earlier work. Or put both in the same stream. If they work on different data, give each "
      "stream its own buffer instead",
      why);
}

}  // namespace

const char* verb_for(AccessType type) {
  constexpr std::array kVerbs{"reads", "writes", "updates"};
  return kVerbs.at(static_cast<size_t>(type));
}

std::string race_advice(const finding::Race& race, const ArrayName& array, int last_line) {
  return (race.is_volatile ? "`volatile` alone does not order accesses. " : "") +
         advice_for_reason(race, array.kind == ArrayName::Kind::Shared, last_line);
}

std::string stream_race_words(const finding::StreamRace& race, const std::string& place,
                              const std::string& other_line) {
  constexpr std::array kDoing{"reading", "writing", "updating"};
  const char* doing = race.other.work == Work::Allocation
                          ? "allocating"
                          : kDoing.at(static_cast<size_t>(race.other.type));
  return fmt::format("{} {} {}, while {} may still be {} it at {}. {}", work_words(race.own),
                     race.own.work == Work::Free ? "frees" : verb_for(race.own.type), place,
                     work_words(race.other), doing, other_line, missing_wait(race));
}

}  // namespace warplab
