// A warning is a likely mistake that does not change the verdict. report/words/warning_words.cpp
// writes the sentences.
#pragma once

#include <variant>
#include <vector>

#include "model/findings/place.hpp"

namespace warplab {
namespace warning {

struct Leak {
  ArrayName array;
  uint64_t allocations = 0;
  uint64_t bytes = 0;  // of them all
  bool pinned = false;
};

// cudaMemset sets bytes, and this value looks as if it was meant for wider elements.
struct MemsetValue {
  int value = 0;
  int element_size = 0;  // 0 if the value does not even fit in a byte
};

struct Timing {
  enum class Reason : uint8_t {
    ClockWithoutWait,    // the host read its clock while a kernel may still have been running
    EventWithoutWait,    // it asked for the time of an event that it had not waited for
    EventsInOtherStream  // the events do not enclose the kernels that were launched between them
  };
  Reason reason = Reason::ClockWithoutWait;
  SourceLine launch;
};

}  // namespace warning

struct Warning {
  std::variant<warning::Leak, warning::MemsetValue, warning::Timing> details;
  SourceLine place;

  // "memset-value", as in the JSON.
  const char* kind() const {
    return std::array{"leak", "memset-value", "timing"}.at(details.index());
  }
};

// Keeps one warning per kind and line.
inline void add_warning(std::vector<Warning>& warnings, const Warning& added) {
  for (const Warning& known : warnings) {
    if (known.details.index() == added.details.index() && known.place == added.place) return;
  }
  warnings.push_back(added);
}

}  // namespace warplab
