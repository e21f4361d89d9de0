// How a child process ended.
#pragma once

#include <cstdint>

namespace warplab {

struct ProcessEnd {
  enum class Cause : uint8_t { Exited, OutOfTime, OutOfMemory, OutOfThreads, OutOfDisk };

  Cause cause = Cause::Exited;
  int exit_code = 0;  // as a shell reports it: 128 plus the number of a fatal signal
  int signal = 0;     // the fatal signal, or 0
  double limit = 0;   // the one that it broke, in seconds, bytes or threads
};

}  // namespace warplab
