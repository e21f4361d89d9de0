#pragma once

#include <functional>

#include "runner/cuda_status.hpp"
#include "runner/protocol.hpp"

namespace warplab {

// Times work on the default stream, from a cold L2. docs/timing.md gives the method.
class Stopwatch {
 public:
  Stopwatch();

  protocol::Timing time(const std::function<void()>& work);

  // Pinned memory through which the host releases the stream.
  struct Gate {
    volatile int open;
    volatile int gave_up;
  };

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  void flush_cache();

  size_t flush_bytes_ = 0;
  DeviceMemory flush_buffer_{nullptr, cudaFree};
  std::unique_ptr<Gate, decltype(&cudaFreeHost)> gate_{nullptr, cudaFreeHost};
  Event start_{nullptr, cudaEventDestroy};
  Event stop_{nullptr, cudaEventDestroy};
  int times_gave_up_ = 0;  // in a row
};

}  // namespace warplab
