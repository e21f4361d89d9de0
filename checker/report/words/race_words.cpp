#include "report/words/race_words.hpp"

#include <fmt/format.h>

namespace warplab {
namespace {

using Between = finding::Race::Between;
using Side = finding::StreamRace::Side;

std::string advice_for_reason(const finding::Race& race, bool shared) {
  using Reason = finding::Race::Reason;
  const bool blocks = race.between == Between::Blocks;
  const char* fence = blocks ? "__threadfence()" : "__threadfence_block()";
  const char* narrow = blocks && race.has_block_fences
                           ? ". A fence of block scope orders nothing between blocks"
                           : "";
  switch (race.reason) {
    case Reason::LostUpdate:
      return "Several threads read this element and write it back, so updates get lost. Use an "
             "atomic such as atomicAdd, or give each thread its own element";
    case Reason::SameCell:
      return "Several threads write different values to this element. Give each thread its own "
             "element, or let only one of them write";
    case Reason::InPlace:
      if (blocks || !shared)
        return "This line reads elements that other threads overwrite. Write the results to a "
               "separate array";
      return "This line reads elements that other threads overwrite. Read into a variable, then "
             "call __syncthreads(), and then write";
    case Reason::PlainAgainstAtomic:
      return fmt::format(
          "One of the two is atomic and the other is not, and an atomic is safe only against other "
          "atomics. Make both atomic, or {}",
          blocks ? "move the plain access to another kernel" : "put __syncthreads() between them");
    case Reason::BlockScopedAtomic:
      return "An atomic of block scope, such as atomicAdd_block, is atomic only within its block. "
             "Use the ordinary form";
    case Reason::FlagWithoutFence:
      return fmt::format(
          "A flag or counter connects the two threads, but it orders nothing else without a fence. "
          "Put {} between the earlier thread's access and its update of the flag{}",
          fence, narrow);
    case Reason::LockWithoutFence:
      return fmt::format(
          "A lock protects only what lies between two fences. Make both accesses while holding it, "
          "with {} after taking it and again before releasing it{}",
          fence, narrow);
    case Reason::MissingGridBarrier:
      return "Put grid.sync() between the two";
    case Reason::Unordered:
      break;
  }
  if (blocks)
    return "__syncthreads() does not reach across blocks. Write to a separate array, or split the "
           "kernel in two";
  if (race.between == Between::Warps) return "Put __syncthreads() between the two";
  return "Put __syncwarp() or __syncthreads() between the two, since the lanes of a warp need not "
         "run in step";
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
    return "Neither node of the graph depends on the other. Add a dependency, or an event if the "
           "graph is captured";
  if (race.own.work == Work::Host) {
    return fmt::format(
        "The call that queued it returns at once, so wait first, with {}",
        race.other.stream == 0
            ? "cudaDeviceSynchronize()"
            : "cudaStreamSynchronize on that stream, or cudaEventSynchronize on an event after it");
  }
  const char* why =
      race.own.work != Work::HostFunction && (race.own.stream == 0 || race.other.stream == 0)
          ? "A non-blocking stream and the default stream do not wait for each other. "
          : "";
  return fmt::format(
      "{}Record an event after the earlier work and wait for it with cudaStreamWaitEvent, or put "
      "both in one stream",
      why);
}

}  // namespace

const char* verb_for(AccessType type) {
  constexpr std::array kVerbs{"reads", "writes", "updates"};
  return kVerbs.at(static_cast<size_t>(type));
}

std::string race_advice(const finding::Race& race, const ArrayName& array) {
  return (race.is_volatile ? "`volatile` alone orders nothing. " : "") +
         advice_for_reason(race, array.kind == ArrayName::Kind::Shared);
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
