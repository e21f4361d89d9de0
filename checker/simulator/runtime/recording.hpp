// Records what a program does to the device, so that another process can do it again.
//
// A program's host code shares its process with the simulator, and could change the simulator's
// counters or findings. A process that only replays a recording has none of that code in it. The
// recording itself may be forged, but can ask for nothing that CUDA calls could not.
#pragma once

#include <string_view>

#include "simulator/machine/launch.hpp"

namespace warplab::sim {

struct Context;

struct Operation {
  enum class Kind : uint64_t {  // NOLINT(performance-enum-size): the struct must have no padding
    LoadModule,                 // the addresses of its managed variables follow
    Allocate,                   // `value` is the Region::Kind, and the array's name follows
    Release,
    Upload,         // the bytes follow
    Download,       // from the address to ordinary host memory
    Copy,           // from the address in `value`
    Fill,           // with the byte in `value`
    CreateTexture,  // `address` is its handle, and a Texture follows
    DestroyTexture,
    SetLimit,  // the cudaLimit in `value`, to `size`
    Launch,    // a LaunchShape follows, then `size` bytes of parameters, then the kernel's name
    Reset,
    // In these, `address` is a StreamId and `value` a mark. See queues.hpp.
    BeginWork,  // `value` is the Work, and `size` the launch of a graph
    EndWork,
    SetMark,
    StreamWaits,
    HostWaitsForMark,
    HostWaitsForStream,
    HostWaitsForAll,
  };

  Kind kind = Kind::Reset;
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t value = 0;
  uint64_t following_bytes = 0;
};

template <class T>
std::string_view bytes_of(const T* values, size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

class Recorder {
 public:
  Recorder();

  bool is_on() const { return on_ && file_ > 0; }
  void set(bool on) { on_ = on; }

  // These do nothing unless it is on.
  void add(Operation operation, std::string_view following = {}) const;
  void allocation(const Region& region) const;
  void launch(const std::string& kernel, const LaunchShape& shape,
              const std::vector<uint8_t>& parameters) const;

 private:
  int file_;
  bool on_ = false;
};

// Ends the process as unsupported if the recording makes no sense.
void replay(Context& context, std::string_view recording);

}  // namespace warplab::sim
