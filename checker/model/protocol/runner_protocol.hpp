// What the checker and the runner say to each other. The runner only moves bytes and calls the
// student's functions; the checker, in another process, does all the judging.
#pragma once

#include <cstddef>
#include <cstdint>
#include "model/protocol/simulator_hooks.hpp"

namespace warplab::protocol {

constexpr int kChannel = 3;  // the runner's end of the socket
constexpr int kMaxBuffers = 8;
constexpr size_t kMaxSettings = 1024;

enum class RequestKind : uint8_t {
  Load,           // the path of the student's module follows
  LoadStopwatch,  // the path of the stopwatch's module follows
  Allocate,       // answers with an address
  Release,
  Fill,
  Write,       // `size` bytes follow
  Repeat,      // on the simulator
  Read,        // `size` bytes follow the reply
  Prepare,     // a Call follows
  Launch,      // a Call follows; one reply when the host code returns, one when the device is idle
  Time,        // a Call follows
  TimeCopy,    // of `size` bytes
  TimeMemset,  // of `size` bytes
  TimeArithmetic,    // of `size` floating-point operations
  TimeTransfer,      // of `size` bytes to the device and `period` bytes back, at the same time
  Replay,            // on the simulator; a Call follows, and then a recording of `size` bytes
  SetLaunchOptions,  // on the simulator; a sim::LaunchOptions follows
  TraceStore         // on the simulator, which reports the line that last stored to `address`
};

struct Request {
  RequestKind kind = RequestKind::Load;
  uint8_t value = 0;
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t period = 0;
  bool on_host = false;  // the memory is the host's, and not the device's
};

struct View {
  uint64_t address;
  int width;
  int height;
  int depth;
  int pitch;
  int row_bytes;
  bool read_only;
  bool is_scratch;
  bool on_host;
  char name[24];
};

struct Call {
  int count;
  View buffers[kMaxBuffers];
  char settings[kMaxSettings];
};

struct Timing {
  double event_us = 0;       // between two events on the default stream
  double wall_us = 0;        // from before the call until the whole device is idle
  bool held = false;         // whether the stream waited until all the work was queued
  double round_trip_us = 0;  // of the whole request, on the checker's own clock
};

// The runner's first message is a Reply too: the device's name in `text`, its compute capability
// (90 for 9.0) in `value`, and the last two fields. On the simulator, the first reply to Launch and
// the reply to Replay have `transfers`.
struct Reply {
  int error = 0;  // a cudaError_t
  char text[200] = {};
  uint64_t value = 0;
  Timing timing;
  sim::Transfers transfers;
  int devices = 0;
  bool exclusive = false;  // only one process at a time may use the GPU
};

}  // namespace warplab::protocol
