// Streams and events. Since work runs as it is queued, there is never anything to wait for.
#include "simulator/runtime/context.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

constexpr int kGreatestPriority = -5;

cudaError_t wait_for_stream(const char* name, cudaStream_t stream) {
  return call(name, [&](Context& context) {
    context.check_stream(stream);
    context.synchronise();
  });
}

cudaError_t wait_for_event(const char* name, cudaEvent_t event) {
  return call(name, [&](Context& context) {
    context.events.at(event);
    context.synchronise();
  });
}

}  // namespace

cudaError_t cudaDeviceSynchronize() { return wait_for_stream(__func__, nullptr); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for_stream(__func__, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream(__func__, stream); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event(__func__, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call(__func__, [&](Context& context) {
    require(flags <= cudaStreamNonBlocking, cudaErrorInvalidValue, ApiRule::StreamFlags);
    result(stream) = context.streams.add({flags, std::clamp(priority, kGreatestPriority, 0)});
  });
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithPriority(stream, 0, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&](Context& context) { context.streams.remove(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call(__func__,
              [&](Context& context) { result(flags) = context.check_stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call(__func__,
              [&](Context& context) { result(priority) = context.check_stream(stream).priority; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  return call(__func__,
              [&](Context& /*context*/) { result(status) = cudaStreamCaptureStatusNone; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call(__func__, [&](Context& context) {
    context.check_stream(stream);
    context.events.at(event);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const cudaError_t status = wait_for_stream(__func__, stream);
  if (status == cudaSuccess) function(data);
  return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  const cudaError_t status = wait_for_stream(__func__, stream);
  callback(stream, status, data);
  return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call(__func__, [&](Context& context) { result(event) = context.events.add({flags}); });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&](Context& context) { context.events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(__func__, [&](Context& context) {
    context.check_stream(stream);
    context.events.at(event).time_us = context.clock_us += 1;
  });
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call(__func__, [&](Context& context) {
    const auto time_of = [&](cudaEvent_t handle) {
      const Event& event = context.events.at(handle);
      require(event.time_us && (event.flags & cudaEventDisableTiming) == 0,
              cudaErrorInvalidResourceHandle, ApiRule::EventNotTimed);
      return event.time_us.value_or(0);
    };
    result(milliseconds) = static_cast<float>((time_of(end) - time_of(start)) / 1000);
  });
}
