#include "judge/execution/runner.hpp"

#include <driver_types.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include <chrono>
#include "judge/results/floor.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

using protocol::Reply;
using protocol::RequestKind;

constexpr double kOurSeconds = 120;
constexpr double kSimulatedSeconds = 60;  // for the kernels of one call
constexpr double kGradedSeconds = 240;    // the same, in a sandbox
constexpr double kWholeBenchmarkSeconds = 1800;

std::string text_of(const Reply& reply) {
  return {reply.text, strnlen(reply.text, sizeof reply.text)};
}

protocol::Request memory_request(RequestKind kind, Address address, size_t size = 0,
                                 uint8_t value = 0) {
  return {kind, value, address.value, size, 0, address.on_host};
}

}  // namespace

Runner::Runner(const std::optional<SimulatorSetup>& setup, const Confinement* sandbox) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot create a socket to talk to warplab-runner: {}", std::strerror(errno));
  }
  channel_ = Descriptor(ends[0]);
  {
    const Descriptor theirs(ends[1]);
    Command command{{(tools_folder() / "warplab-runner").string()}};
    command.descriptors = {theirs.get()};
    if (setup) {
      simulator_seconds_ = sandbox != nullptr ? kGradedSeconds : kSimulatedSeconds;
      if (setup->whole_benchmark) simulator_seconds_ = kWholeBenchmarkSeconds;
      budget_.simulator_is_busy = [&simulation = simulation_.emplace(*setup, command, sandbox)] {
        return simulation.busy();
      };
    }
    // The runner knows where the runtime was when it was built, and an installed copy may be
    // elsewhere.
    if (!setup && is_installed())
      command.environment["LD_LIBRARY_PATH"] =
          join({toolchain().libraries(), environment("LD_LIBRARY_PATH")},
               environment("LD_LIBRARY_PATH").empty() ? "" : ":");
    if (sandbox != nullptr)
      sandbox->confine(command, scratch_.emplace().path(),
                       setup ? GpuAccess::Denied : GpuAccess::Allowed);
    process_ = std::make_unique<Process>(command);
  }
  enter(Phase::Starting);
  const Reply hello = await_reply();
  device_ = {text_of(hello), static_cast<int>(hello.value), hello.devices, hello.exclusive};
}

void Runner::set_launch_options(sim::LaunchOptions options) {
  ask(Phase::Ours, {RequestKind::SetLaunchOptions}, &options, sizeof options);
}

std::optional<SourceLine> Runner::last_store(uint64_t address) {
  ask(Phase::Ours, {RequestKind::TraceStore, 0, address});
  return simulator_report().last_store;
}

void Runner::load_stopwatch(const fs::path& module) {
  const std::string path = module.string();
  ask(Phase::Loading, {RequestKind::LoadStopwatch, 0, 0, path.size()}, path.data(), path.size());
}

void Runner::load(const fs::path& module) {
  const std::string path = module.string();
  ask(Phase::Loading, {RequestKind::Load, 0, 0, path.size()}, path.data(), path.size());
}

Address Runner::allocate(size_t size, bool on_host) {
  return {ask(Phase::Ours, memory_request(RequestKind::Allocate, {0, on_host}, size)).value,
          on_host};
}

void Runner::release(Address address) {
  ask(Phase::Ours, memory_request(RequestKind::Release, address));
}

void Runner::fill(Address address, size_t size, uint8_t value) {
  ask(Phase::Ours, memory_request(RequestKind::Fill, address, size, value));
}

void Runner::write(Address address, const std::vector<uint8_t>& bytes) {
  ask(Phase::Ours, memory_request(RequestKind::Write, address, bytes.size()), bytes.data(),
      bytes.size());
}

void Runner::repeat(uint64_t address, size_t period) {
  ask(Phase::Ours, {RequestKind::Repeat, 0, address, 0, period});
}

std::vector<uint8_t> Runner::read(Address address, size_t size) {
  ask(Phase::Ours, memory_request(RequestKind::Read, address, size));
  std::vector<uint8_t> bytes(size);
  transfer(bytes.data(), size, Direction::Receive);
  return bytes;
}

void Runner::prepare(const protocol::Call& call) {
  ask(Phase::Preparing, {RequestKind::Prepare}, &call, sizeof call);
}

void Runner::launch(const protocol::Call& call) {
  transfers_ = ask(Phase::Launching, {RequestKind::Launch}, &call, sizeof call).transfers;
  enter(Phase::Running);
  await_reply();
}

void Runner::replay(const protocol::Call& call, const std::string& recording) {
  const std::string payload =
      std::string(reinterpret_cast<const char*>(&call), sizeof call) + recording;
  transfers_ = ask(Phase::Ours, {RequestKind::Replay, 0, 0, recording.size()}, payload.data(),
                   payload.size())
                   .transfers;
}

protocol::Timing Runner::time(const protocol::Call& call) {
  const auto start = std::chrono::steady_clock::now();
  protocol::Timing timing = ask(Phase::Launching, {RequestKind::Time}, &call, sizeof call).timing;
  timing.round_trip_us =
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  return timing;
}

protocol::Timing Runner::time_floor(const Lab& lab, const Case& spec) {
  const size_t bytes = bytes_moved(lab, spec);
  protocol::Request request{RequestKind::TimeCopy, 0, 0, bytes / 2};
  if (lab.floor == Floor::Memset) request = {RequestKind::TimeMemset, 0, 0, bytes};
  if (lab.floor == Floor::Arithmetic || lab.floor == Floor::TensorArithmetic)
    request = {RequestKind::TimeArithmetic, 0, 0,
               static_cast<uint64_t>(float_operations(lab, spec, device().capability))};
  if (lab.floor == Floor::Transfer)
    request = {RequestKind::TimeTransfer, 0, 0, host_bytes(spec, Role::Input),
               host_bytes(spec, Role::Output)};
  return ask(Phase::Ours, request).timing;
}

void Runner::enter(Phase phase) {
  phase_ = phase;
  budget_.spent = 0;
  budget_.seconds = phase <= Phase::Ours ? kOurSeconds : student_seconds_;
  budget_.simulator_seconds = simulator_seconds_;
}

Reply Runner::ask(Phase phase, const protocol::Request& request, const void* payload, size_t size) {
  enter(phase);
  protocol::Request copy = request;
  transfer(&copy, sizeof copy, Direction::Send);
  transfer(const_cast<void*>(payload), size, Direction::Send);
  return await_reply();
}

Reply Runner::await_reply() {
  Reply reply;
  transfer(&reply, sizeof reply, Direction::Receive);
  if (reply.error != cudaSuccess) fail(reply);
  return reply;
}

void Runner::transfer(void* data, size_t size, Direction direction) {
  const bool sending = direction == Direction::Send;
  for (auto* next = static_cast<char*>(data); size > 0;) {
    if (const std::optional<ProcessEnd> end =
            process_->wait_for_descriptor(budget_, channel_.get(), sending ? POLLOUT : POLLIN))
      fail(*end);
    const ssize_t count = sending ? send(channel_.get(), next, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : recv(channel_.get(), next, size, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count <= 0) fail(process_->wait_for_end(budget_));
    next += count;
    size -= count;
  }
}

// The simulator knows more than an error code or an exit status can tell.
void Runner::fail_if_explained() {
  const SimulatorReport said = simulator_report();
  Outcome outcome = said.outcome();
  for (const Finding& finding : said.provisional) outcome.add(finding);
  if (said.stopped) outcome.fail(Verdict::Crashed, {*said.stopped});
  if (outcome.verdict != Verdict::Correct) throw RunnerFailure{outcome};
}

void Runner::fail(const ProcessEnd& end) {
  if (phase_ == Phase::Starting) {
    throw Error(
        "warplab-runner, the program that runs your code, could not start (exit status {}). {}",
        end.exit_code, printed());
  }
  if (scratch_ && process_->killed_from_outside())
    throw Error(
        "the process that ran the code was killed, most likely because this machine ran out of "
        "memory");
  fail_if_explained();
  Outcome outcome;
  const bool out_of_time = end.cause == ProcessEnd::Cause::OutOfTime;
  if (out_of_time && phase_ == Phase::Running && !simulated()) {
    outcome.add({FindingKind::NoProgress, finding::GpuTimeout{student_seconds_}});
  } else if (budget_.simulator_seconds < 0 && scratch_) {
    // An endless kernel is found by its steps. A grade must not hang on this machine's speed.
    throw Error("the kernels did not finish within {} s on this machine's simulator",
                simulator_seconds_);
  } else if (budget_.simulator_seconds < 0) {
    outcome.fail(Verdict::Timeout, {problem::SimulatorTimeout{simulator_seconds_}});
  } else {
    constexpr std::array kActivities{Activity::BetweenCalls, Activity::BetweenCalls,
                                     Activity::Loading,      Activity::Prepare,
                                     Activity::Launch,       Activity::Kernels};
    outcome.fail(out_of_time ? Verdict::Timeout : Verdict::Crashed,
                 {problem::ProcessEnded{kActivities.at(static_cast<size_t>(phase_)), end}});
  }
  throw RunnerFailure{outcome};
}

void Runner::fail(const Reply& reply) {
  const std::string text = text_of(reply);
  if (phase_ == Phase::Starting) throw Error("{}", text);
  if (phase_ == Phase::Loading) throw Error("cannot load the compiled kernel: {}", text);
  if (phase_ == Phase::Ours && reply.error == cudaErrorMemoryAllocation) {
    throw OutOfDeviceMemory(
        "the {} has too little free memory for this lab. Close other programs that use it",
        device_.name);
  }
  fail_if_explained();
  Outcome outcome;
  const auto add = [&](FindingKind kind) { outcome.add({kind, finding::GpuError{text}}); };
  const bool launched = phase_ == Phase::Running;
  switch (reply.error) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
      add(FindingKind::OutOfBounds);
      break;
    case cudaErrorMisalignedAddress:
      add(FindingKind::Misaligned);
      break;
    case cudaErrorLaunchTimeout:  // a GPU that drives a display ends a kernel after a few seconds
      add(FindingKind::NoProgress);
      break;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalInstruction:
      outcome.fail(Verdict::Crashed, {problem::StoppedOnGpu{text}});
      break;
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorInvalidValue:
      add(launched ? FindingKind::InvalidLaunch : FindingKind::ApiError);
      break;
    default:
      add(FindingKind::ApiError);
  }
  throw RunnerFailure{outcome};
}

}  // namespace warplab
