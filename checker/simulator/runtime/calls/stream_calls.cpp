// Streams, events, host functions and stream capture.
#include <algorithm>

#include "simulator/runtime/calls/tasks.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

constexpr int kGreatestPriority = -5;

void fail_capture(const CapturePoint& point, cudaError_t code, ApiRule rule) {
  if (!point.is_active()) return;
  point.capture->invalidated = true;
  require(false, code, rule);
}

// A query always finds the work done, so the host knows as much as after a wait.
cudaError_t wait_for_stream(const char* name, cudaStream_t handle) {
  return call(name, [&](Context& context) {
    const Stream& stream = context.stream_at(handle);
    fail_capture(stream.captured, cudaErrorStreamCaptureUnsupported, ApiRule::ForbiddenInCapture);
    context.queues.host_waits(stream.id);
    context.after_wait();
  });
}

cudaError_t wait_for_event(const char* name, cudaEvent_t handle) {
  return call(name, [&](Context& context) {
    const Event& event = context.events.at(handle);
    fail_capture(event.captured, cudaErrorCapturedEvent, ApiRule::CapturedEvent);
    context.queues.host_waits(event.mark);
    context.after_wait();
  });
}

// The nodes that the capture's end would not wait for.
bool has_loose_ends(const CapturePoint& end) {
  const std::map<uint64_t, Graph::Node>& nodes = end.capture->graph.nodes;
  std::set<uint64_t> joined = end.after;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (joined.count(node->first) == 0) return true;
    joined.insert(node->second.after.begin(), node->second.after.end());
  }
  return false;
}

}  // namespace

Task warplab::sim::host_function_task(std::function<void()> function) {
  return {Work::HostFunction, [function = std::move(function)](Context& context) {
            context.after_wait();
            context.queues.guard_for_current_work();
            function();
          }};
}

cudaError_t cudaDeviceSynchronize() {
  return call(__func__, [&](Context& context) {
    context.refuse_during_capture(Context::Forbidden::Always);
    context.synchronise();
  });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for_stream(__func__, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream(__func__, stream); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event(__func__, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return call(__func__, [&](Context& context) {
    require(flags <= cudaStreamNonBlocking, cudaErrorInvalidValue, ApiRule::StreamFlags);
    result(stream) = context.streams.add({context.new_stream_id(flags != cudaStreamNonBlocking),
                                          std::clamp(priority, kGreatestPriority, 0)});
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
  return call(__func__, [&](Context& context) {
    result(flags) =
        context.stream_at(stream).id.blocking != 0 ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call(__func__,
              [&](Context& context) { result(priority) = context.stream_at(stream).priority; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call(__func__, [&](Context& context) {
    Stream& waiting = context.stream_at(stream);
    const Event& awaited = context.events.at(event);
    if (!awaited.captured.is_active()) {
      context.queues.stream_waits(waiting.id, awaited.mark);
      return;
    }
    if (waiting.id.number == StreamId::kLegacy)
      fail_capture(awaited.captured, cudaErrorStreamCaptureImplicit,
                   ApiRule::LegacyStreamInCapture);
    // Waiting for a captured event makes a stream part of that capture.
    if (waiting.captured.capture != awaited.captured.capture)
      waiting.captured = {awaited.captured.capture};
    waiting.captured.after.insert(awaited.captured.after.begin(), awaited.captured.after.end());
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(__func__, [&](Context& context) {
    context.submit(stream, host_function_task([=] { function(data); }));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  const cudaError_t status = call(__func__, [&](Context& context) {
    context.submit(stream, host_function_task([=] { callback(stream, cudaSuccess, data); }));
  });
  if (status != cudaSuccess) callback(stream, status, data);
  return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call(__func__, [&](Context& context) {
    result(event) = context.events.add({flags, context.new_number()});
  });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&](Context& context) {
    context.queues.forget_mark(context.events.at(event).mark);
    context.events.remove(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(__func__, [&](Context& context) {
    const Stream& place = context.stream_at(stream);
    Event& own = context.events.at(event);
    own.captured = place.captured;
    own.recorded = true;
    if (!place.captured.is_active()) context.queues.set_mark(own.mark, place.id);
  });
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call(__func__, [&](Context& context) {
    const auto mark_of = [&](cudaEvent_t handle) {
      const Event& event = context.events.at(handle);
      require(event.recorded && (event.flags & cudaEventDisableTiming) == 0,
              cudaErrorInvalidResourceHandle, ApiRule::EventNotTimed);
      return event.mark;
    };
    const Queues::Mark last = mark_of(end);
    result(milliseconds) =
        static_cast<float>(context.queues.microseconds_between(mark_of(start), last) / 1000);
    // It succeeds only once the event has happened, so a program may use it as a query.
    context.queues.host_waits(last);
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(__func__, [&](Context& context) {
    Stream& origin = context.stream_at(stream);
    require(origin.id.number != StreamId::kLegacy, cudaErrorStreamCaptureUnsupported,
            ApiRule::CaptureOfLegacyStream);
    require(!origin.captured.is_active(), cudaErrorIllegalState, ApiRule::AlreadyCapturing);
    origin.captured = {std::make_shared<Capture>(
        Capture{{}, origin.id.number, mode != cudaStreamCaptureModeRelaxed})};
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call(__func__, [&](Context& context) {
    const Stream& origin = context.stream_at(stream);
    require(origin.captured.is_active() && origin.captured.capture->origin == origin.id.number,
            cudaErrorIllegalState, ApiRule::NotCapturing);
    Capture& capture = *origin.captured.capture;
    capture.ended = true;
    result(graph) = nullptr;
    if (capture.invalidated) throw CallFailure{cudaErrorStreamCaptureInvalidated};
    require(!has_loose_ends(origin.captured), cudaErrorStreamCaptureUnjoined,
            ApiRule::CaptureNotJoined);
    *graph = context.graphs.add(std::move(capture.graph));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call(__func__, [&](Context& context) {
    const CapturePoint& point = context.stream_at(stream).captured;
    result(status) = cudaStreamCaptureStatusNone;
    if (point.is_active())
      *status = point.capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
  });
}
