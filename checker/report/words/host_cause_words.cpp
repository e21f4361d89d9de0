// Sentences about causes in the way that the host queues copies and launches.
#include <fmt/format.h>

#include <string>
#include <utility>

#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"

namespace warplab {
namespace {

constexpr const char* kPinningAdvice =
    "Use pinned memory. Allocate the buffer with `cudaMallocHost`, or call `cudaHostRegister` on a "
    "buffer that already exists. Both calls are slow, so make them once, outside any loop.";

// What keeps the streams apart, and the advice.
std::pair<std::string, std::string> obstacle_words(const cause::SerializedStreams& c) {
  using Reason = cause::SerializedStreams::Reason;
  switch (c.reason) {
    case Reason::DefaultStream:
      return {
          "This line uses the default stream, which waits for all the other streams and makes "
          "them wait.",
          "Put this work in the same stream as the work that it belongs with. A launch takes "
          "the stream as its fourth argument in `<<<...>>>`. For a copy or a memset, use "
          "`cudaMemcpyAsync` or `cudaMemsetAsync`."};
    case Reason::PageableCopy:
      return {
          "This line copies pageable memory, so the host cannot queue more work until the copy "
          "is done.",
          kPinningAdvice};
    case Reason::Allocation:
      return {
          fmt::format("The host waits here, because `{}` first waits for the whole GPU.", c.call),
          "Allocate the buffers once before the loop, with one set per stream, and free them "
          "after it. For device memory, you can also use `cudaMallocAsync` and `cudaFreeAsync` "
          "in the stream."};
    case Reason::BlockingCopy:
      return {
          fmt::format("The host waits here, because `{}` returns only when the copy is done.",
                      c.call),
          fmt::format("Use `{}Async` with a stream and pinned memory, and wait once at the end, "
                      "before the host reads the results.",
                      c.call)};
    case Reason::HostWait:
      break;
  }
  return {"The host waits here, before it has queued the work of the next stream.",
          "Queue the work of all the streams first, and wait once at the end. If the host reuses a "
          "buffer, give each stream its own, and wait only for the stream that last used it."};
}

}  // namespace

CauseWords words_for(const cause::SmallLaunches& c) {
  return {
      "many launches with little work in each",
      fmt::format("This line makes {} launches. Each one takes {} to start, and has only about "
                  "{} of work.",
                  large_figure(c.launches), duration_text(c.overhead_us), duration_text(c.work_us)),
      "Do the work of the whole loop in one launch. If each step needs the results of the step "
      "before it, capture the launches in a CUDA graph, which starts them faster."};
}

CauseWords words_for(const cause::SmallCopies& c) {
  return {
      "many small copies",
      fmt::format("This line makes {} copies of {} on average. Each copy takes {} to start, "
                  "which is longer than it takes to move its bytes.",
                  large_figure(c.copies), bytes_text(c.bytes_each), duration_text(c.overhead_us)),
      "Keep the data in one buffer and copy it with one call, or leave it on the GPU between "
      "steps."};
}

CauseWords words_for(const cause::PageableCopies& c) {
  return {
      "copies of pageable memory",
      fmt::format("This line copies {} of ordinary (pageable) host memory, which the driver must "
                  "pass through a buffer of its own. That runs at {:.0f} GB/s, while pinned "
                  "memory would reach {:.0f} GB/s.",
                  bytes_text(c.bytes), c.rate / 1000, c.pinned_rate / 1000),
      kPinningAdvice};
}

CauseWords words_for(const cause::SerializedStreams& c) {
  const auto [obstacle, advice] = obstacle_words(c);
  return {
      "streams that do not overlap",
      fmt::format("The work of {} streams runs one piece after another and takes {}. If it "
                  "overlapped, it would take about {}. {}",
                  c.streams, duration_text(c.time_us), duration_text(c.overlapped_us), obstacle),
      advice};
}

}  // namespace warplab
