// The state of the simulated device, and the frame around every runtime call.
//
// Work runs at once, in the order that it is queued. queues.hpp finds out where that matters.
#pragma once

#include <cuda_runtime_api.h>

#include "model/findings/problem.hpp"
#include "model/gpu/device_profile.hpp"
#include "model/protocol/simulator_hooks.hpp"
#include "simulator/host/progress.hpp"
#include "simulator/machine/lanes.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/runtime/graph.hpp"
#include "simulator/runtime/host_memory.hpp"
#include "simulator/runtime/modules.hpp"
#include "simulator/runtime/queues.hpp"
#include "simulator/runtime/recording.hpp"

namespace warplab::sim {

// Thrown to fail a call.
struct CallFailure {
  cudaError_t code;
  std::optional<finding::FailedCall> mistake;  // none if failing is an ordinary answer
};

// Fails the call unless it keeps the rule. ApiRule says which numbers go with each rule.
template <class... Numbers>
void require(bool kept, cudaError_t code, ApiRule rule, Numbers... numbers) {
  if (!kept)
    throw CallFailure{code, finding::FailedCall{"", "", rule, {static_cast<uint64_t>(numbers)...}}};
}

// Where a call puts its result.
template <class T>
T& result(T* pointer) {
  require(pointer != nullptr, cudaErrorInvalidValue, ApiRule::NullResult);
  return *pointer;
}

// Objects that the program knows by an opaque handle.
template <class Handle, class Object>
class Handles {
 public:
  explicit Handles(ApiRule if_unknown) : if_unknown_(if_unknown) {}

  Handle add(Object object) {
    objects_.emplace(next_ += 16, std::move(object));
    return bit_cast<Handle>(next_);
  }
  Object& at(Handle handle) {
    const auto found = objects_.find(bit_cast<uint64_t>(handle));
    require(found != objects_.end(), cudaErrorInvalidResourceHandle, if_unknown_);
    return found->second;
  }
  void remove(Handle handle) {
    at(handle);
    objects_.erase(bit_cast<uint64_t>(handle));
  }
  void clear() { objects_.clear(); }
  std::map<uint64_t, Object>& all() { return objects_; }

 private:
  ApiRule if_unknown_;
  uint64_t next_ = 0x1400'0000'0000;
  std::map<uint64_t, Object> objects_;
};

struct Stream {
  StreamId id;
  int priority = 0;
  CapturePoint captured;
};

struct Event {
  unsigned flags = 0;
  Queues::Mark mark = 0;
  bool recorded = false;
  CapturePoint captured;
};

// What cudaGraphInstantiate makes. The branches of a graph run in streams of their own.
struct RunnableGraph {
  Graph graph;
  Queues::Mark last_launch = 0;
  std::vector<StreamId> branches;
};

struct Array {
  Region* memory;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // as given: 0 for a dimension that it lacks
  unsigned flags;

  size_t texel_size() const { return (format.x + format.y + format.z + format.w) / 8; }
  size_t pitch() const { return extent.width * texel_size(); }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
};

// One end of a copy.
struct Bytes {
  uint8_t* data;
  Region* region = nullptr;  // null for ordinary host memory

  uint64_t offset() const { return data - region->data; }
  uint64_t address() const { return region->base + offset(); }
  bool on_device() const { return region != nullptr && !region->host_can_reach(); }
};

struct Context {
  Context();

  // Waits for all streams. Like every wait, it ends with after_wait().
  void synchronise();
  // Prints what kernels have printed, and throws the error of one that has failed.
  void after_wait();

  // These are in submission.cpp.
  // Refuses a stream that does not exist.
  Stream& stream_at(cudaStream_t stream);
  StreamId new_stream_id(bool blocking);
  // Runs the task in that stream, or adds it to the graph that the stream is capturing.
  void submit(cudaStream_t stream, Task task);
  void launch_graph(RunnableGraph& runnable, cudaStream_t stream);
  // Fails the call, and the captures, if a stream is capturing in a mode that forbids it.
  enum class Forbidden : uint8_t { Always, UnlessRelaxed };
  void refuse_during_capture(Forbidden when);
  // A number that no event, node or launch of a graph has had.
  uint64_t new_number() { return last_number += 16; }
  // In a sampled run, ends the process if the host is about to work on that many bytes.
  void limit_transfer(uint64_t bytes) const;

  // The device's operations, which are recorded. Their arguments must be valid.
  Region& allocate(uint64_t size, Region::Kind kind);
  void release(Region& region);
  void copy(const Bytes& to, const Bytes& from, uint64_t size);
  void note_copy(const Bytes& to, const Bytes& from, uint64_t size);  // all but the moving of bytes
  void fill(const Bytes& to, uint8_t value, uint64_t size);
  void set_limit(cudaLimit limit, size_t value);
  void reset();

  Device device{h100_profile().spec};
  Recorder recorder;
  HostMemory host_memory;
  Modules modules{device.memory, recorder};
  Handles<cudaStream_t, Stream> streams{ApiRule::UnknownStream};
  Handles<cudaEvent_t, Event> events{ApiRule::UnknownEvent};
  Handles<cudaArray_t, Array> arrays{ApiRule::UnknownArray};
  std::map<cudaTextureObject_t, std::pair<cudaResourceDesc, cudaTextureDesc>> texture_descriptions;
  std::map<cudaLimit, size_t> limits;
  unsigned flags = cudaDeviceMapHost;
  Handles<cudaGraph_t, Graph> graphs{ApiRule::UnknownGraph};
  Handles<cudaGraphExec_t, RunnableGraph> runnable_graphs{ApiRule::UnknownGraph};
  Stream legacy_stream;
  uint32_t streams_made = 0;
  uint64_t last_number = 0x1500'0000'0000;
  bool is_whole_program = false;  // as in `lab run`, and not a lab's runner
  LeakCheck leaks;
  ProgressReporter progress;
  Transfers transfers;
  bool host_has_incomplete_data = false;  // it has seen what only a sample of blocks computed
  LaunchOptions launch_options;
  Queues queues{recorder, launch_options};
  std::string printed;
  cudaError_t fault = cudaSuccess;  // of a kernel; the host sees it when it next waits
  bool fault_seen = false;          // from then on, every call fails with it
};

// Runs the body of a call under the lock. A CallFailure becomes the call's error, and a finding.
// A kernel launch has no name.
cudaError_t call(const char* name, const std::function<void(Context&)>& body);
// The same for the few calls that still work after a kernel has failed.
cudaError_t call_despite_faults(const char* name, const std::function<void(Context&)>& body);

// Whether this thread is inside such a body, or there has been no call yet.
bool is_outside_host_code();
// See HostGuard::before_system_call.
void before_system_call(uint64_t address, uint64_t size, AccessType type);

// While one exists, this thread's stream 0 is its per-thread default stream.
class PerThreadDefault {
 public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;
  ~PerThreadDefault();
};

// Ends the process, naming the user's line.
[[noreturn]] void stop_unsupported(Feature::Kind kind, const std::string& name = "");

}  // namespace warplab::sim
