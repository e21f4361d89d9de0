#include "report/words/warning_words.hpp"

#include <fmt/format.h>

#include "report/words/basic_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

struct WarningWriter {
  std::string operator()(const warning::Leak& leak) const {
    const char* release = leak.pinned ? "cudaFreeHost" : "cudaFree";
    if (leak.allocations == 1) {
      return fmt::format("{} ({}) is never freed. Call {} after its last use",
                         leak.array.name.empty() ? "this allocation" : array_words(leak.array),
                         counted(leak.bytes, "byte"), release);
    }
    return fmt::format(
        "this line makes {} allocations ({} in total) that are never freed. Call {} on each, or "
        "allocate once and reuse the memory",
        leak.allocations, counted(leak.bytes, "byte"), release);
  }

  std::string operator()(const warning::MemsetValue& fill) const {
    const auto byte = static_cast<uint8_t>(fill.value);
    std::string effect =
        fmt::format("{} does not fit in a byte, so every byte becomes {:#04x}", fill.value, byte);
    if (fill.element_size > 0) {
      effect = fmt::format("each {}-byte element becomes 0x", fill.element_size);
      for (int i = 0; i < fill.element_size; ++i) effect += fmt::format("{:02x}", byte);
      effect += fmt::format(" instead of {}", fill.value);
    }
    return fmt::format(
        "cudaMemset sets every byte to the same value, and here {}. Fill the array with a kernel, "
        "or copy the values to it",
        effect);
  }

  std::string operator()(const warning::Timing& timing) const {
    using Reason = warning::Timing::Reason;
    const std::string launch =
        timing.launch.file.empty()
            ? "a kernel"
            : "the kernel launched at " + file_and_line(timing.launch.file, timing.launch.line);
    if (timing.reason == Reason::EventsInOtherStream)
      return fmt::format(
          "these two events do not time {}, because it runs in another stream. Record both events "
          "in the "
          "kernel's stream",
          launch);
    if (timing.reason == Reason::EventWithoutWait)
      return "the second event may not have happened yet, and on a GPU this call then fails with "
             "cudaErrorNotReady. Call cudaEventSynchronize on that event first";
    return fmt::format(
        "the clock is read while {} may still be running, so this times the launch and not the "
        "kernel. Call cudaDeviceSynchronize() first, or time it with events",
        launch);
  }
};

}  // namespace

std::string warning_words(const Warning& warning) {
  return std::visit(WarningWriter(), warning.details);
}

}  // namespace warplab
