// Sends tasks to streams or captures, and launches graphs.
#include <algorithm>

#include "simulator/runtime/context.hpp"

namespace warplab::sim {
namespace {

thread_local int per_thread_calls = 0;

void run_task(Context& context, StreamId stream, const Task& task, uint64_t graph_launch) {
  if (!task.run) return;
  // A host function's stores are the host's own, so they must not count as the device's.
  std::optional<HostMemory::DeviceAccess> access;
  if (task.work != Work::HostFunction) access.emplace(context);
  context.queues.begin(stream, task.work, task.call, graph_launch);
  try {
    task.run(context);
  } catch (const CallFailure&) {
    context.queues.end();
    throw;
  }
  context.queues.end();
}

// Each node goes on in the stream of a node that it waits for, if no other node has taken that.
class GraphLaunch {
 public:
  GraphLaunch(Context& context, RunnableGraph& runnable)
      : context_(context), runnable_(runnable), number_(context.new_number()) {}

  void run(const Graph& graph, StreamId stream) {
    Queues& queues = context_.queues;
    const Queues::Mark start = context_.new_number();
    queues.set_mark(start, stream);
    std::map<uint64_t, Queues::Mark> ends;                   // of the nodes that have run
    std::map<uint64_t, StreamId> free_streams{{0, stream}};  // by the last node in each
    while (ends.size() < graph.nodes.size()) {
      const size_t before = ends.size();
      for (const auto& [handle, node] : graph.nodes) {
        const auto has_run = [&](uint64_t other) { return ends.count(other) > 0; };
        if (has_run(handle) || !std::all_of(node.after.begin(), node.after.end(), has_run))
          continue;
        const StreamId own = take_stream(free_streams, node.after);
        queues.stream_waits(own, start);
        for (const uint64_t other : node.after) queues.stream_waits(own, ends[other]);
        run_task(context_, own, node.task, number_);
        if (node.child) run(*node.child, own);
        queues.set_mark(ends[handle] = context_.new_number(), own);
        free_streams[handle] = own;
      }
      require(ends.size() > before, cudaErrorInvalidValue, ApiRule::WrongNode);
    }
    for (const auto& [handle, end] : ends) {
      if (free_streams.count(handle) > 0) queues.stream_waits(stream, end);
      queues.forget_mark(end);
    }
    queues.forget_mark(start);
  }

 private:
  StreamId take_stream(std::map<uint64_t, StreamId>& free_streams,
                       const std::set<uint64_t>& after) {
    for (const uint64_t other : after.empty() ? std::set<uint64_t>{0} : after) {
      if (auto taken = free_streams.extract(other)) return taken.mapped();
    }
    if (branches_used_ == runnable_.branches.size())
      runnable_.branches.push_back(context_.new_stream_id(false));
    return runnable_.branches[branches_used_++];
  }

  Context& context_;
  RunnableGraph& runnable_;
  uint64_t number_;
  size_t branches_used_ = 0;
};

// Returns false if the stream is not capturing.
bool add_to_capture(Context& context, Stream& stream, const Graph::Node& node) {
  if (stream.id.number == StreamId::kLegacy) {
    for (auto& [handle, other] : context.streams.all()) {
      if (!other.captured.is_active() || other.id.blocking == 0) continue;
      other.captured.capture->invalidated = true;
      require(false, cudaErrorStreamCaptureImplicit, ApiRule::LegacyStreamInCapture);
    }
  }
  CapturePoint& point = stream.captured;
  if (!point.is_active()) return false;
  if (point.capture->invalidated) throw CallFailure{cudaErrorStreamCaptureInvalidated};
  const uint64_t handle = context.new_number();
  point.capture->graph.nodes.emplace(handle, node).first->second.after =
      std::exchange(point.after, {handle});
  return true;
}

}  // namespace

PerThreadDefault::PerThreadDefault() { ++per_thread_calls; }
PerThreadDefault::~PerThreadDefault() { --per_thread_calls; }

StreamId Context::new_stream_id(bool blocking) {
  queues.note_new_stream();
  return {++streams_made, blocking ? 1U : 0U};
}

Stream& Context::stream_at(cudaStream_t stream) {
  if (stream == cudaStreamPerThread || (stream == nullptr && per_thread_calls > 0)) {
    thread_local cudaStream_t own = nullptr;
    if (streams.all().count(bit_cast<uint64_t>(own)) == 0) own = streams.add({new_stream_id(true)});
    return streams.at(own);
  }
  return stream == nullptr || stream == cudaStreamLegacy ? legacy_stream : streams.at(stream);
}

void Context::submit(cudaStream_t stream, Task task) {
  Stream& own = stream_at(stream);
  const Graph::Node node{std::move(task)};
  if (!add_to_capture(*this, own, node)) run_task(*this, own.id, node.task, 0);
}

void Context::launch_graph(RunnableGraph& runnable, cudaStream_t stream) {
  Stream& own = stream_at(stream);
  if (add_to_capture(
          *this, own,
          {{}, {}, own.captured.is_active() ? std::make_shared<Graph>(runnable.graph) : nullptr}))
    return;
  queues.add_host_time(queues.profile.call_us);
  // Launches of one graph never overlap, whatever streams they are in.
  queues.stream_waits(own.id, runnable.last_launch);
  GraphLaunch(*this, runnable).run(runnable.graph, own.id);
  queues.set_mark(runnable.last_launch, own.id);
}

void Context::refuse_during_capture(Forbidden when) {
  for (auto& [handle, stream] : streams.all()) {
    if (!stream.captured.is_active()) continue;
    Capture& capture = *stream.captured.capture;
    if (when == Forbidden::UnlessRelaxed && !capture.forbids_allocation) continue;
    capture.invalidated = true;
    require(false, cudaErrorStreamCaptureUnsupported, ApiRule::ForbiddenInCapture);
  }
}

}  // namespace warplab::sim
