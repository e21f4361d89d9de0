#include "judge/execution/runner.hpp"

#include <driver_types.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

using protocol::Reply;
using protocol::RequestKind;

constexpr double kStudentSeconds = 10;  // for one call of theirs, and again for its kernels
constexpr double kOurSeconds = 120;
constexpr double kSimulatedSeconds = 60;  // for the kernels of one call
constexpr double kGradedSeconds = 240;    // the same, in a sandbox

std::string text_of(const Reply& reply) {
  return {reply.text, strnlen(reply.text, sizeof reply.text)};
}

}  // namespace

Runner::Runner(const std::optional<SimulatorSetup>& setup, const Confinement* sandbox) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot make a socket pair: {}", std::strerror(errno));
  }
  channel_ = Descriptor(ends[0]);
  {
    const Descriptor theirs(ends[1]);
    Command command{{(tools_folder() / "warplab-runner").string()}};
    command.descriptors = {theirs.get()};
    if (setup) {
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

uint64_t Runner::allocate(size_t size) {
  return ask(Phase::Ours, {RequestKind::Allocate, 0, 0, size}).value;
}

void Runner::release(uint64_t address) { ask(Phase::Ours, {RequestKind::Release, 0, address}); }

void Runner::fill(uint64_t address, size_t size, uint8_t value) {
  ask(Phase::Ours, {RequestKind::Fill, value, address, size});
}

void Runner::write(uint64_t address, const std::vector<uint8_t>& bytes) {
  ask(Phase::Ours, {RequestKind::Write, 0, address, bytes.size()}, bytes.data(), bytes.size());
}

void Runner::repeat(uint64_t address, size_t size, size_t period) {
  ask(Phase::Ours, {RequestKind::Repeat, 0, address, size, period});
}

std::vector<uint8_t> Runner::read(uint64_t address, size_t size) {
  ask(Phase::Ours, {RequestKind::Read, 0, address, size});
  std::vector<uint8_t> bytes(size);
  transfer(bytes.data(), size, Direction::Receive);
  return bytes;
}

void Runner::prepare(const protocol::Call& call) {
  ask(Phase::Preparing, {RequestKind::Prepare}, &call, sizeof call);
}

void Runner::launch(const protocol::Call& call) {
  downloaded_ = ask(Phase::Launching, {RequestKind::Launch}, &call, sizeof call).value;
  enter(Phase::Running);
  await_reply();
}

protocol::Timing Runner::time(const protocol::Call& call) {
  return ask(Phase::Launching, {RequestKind::Time}, &call, sizeof call).timing;
}

protocol::Timing Runner::time_floor(Floor floor, size_t bytes_moved) {
  if (floor == Floor::Memset)
    return ask(Phase::Ours, {RequestKind::TimeMemset, 0, 0, bytes_moved}).timing;
  return ask(Phase::Ours, {RequestKind::TimeCopy, 0, 0, bytes_moved / 2}).timing;
}

void Runner::enter(Phase phase) {
  phase_ = phase;
  budget_.spent = 0;
  budget_.seconds = phase <= Phase::Ours ? kOurSeconds : kStudentSeconds;
  budget_.simulator_seconds = scratch_ ? kGradedSeconds : kSimulatedSeconds;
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
    throw Error("the runner ended with status {} as it started. {}", end.exit_code, printed());
  }
  if (scratch_ && process_->killed_from_outside())
    throw Error("its process was killed, most likely because this machine ran out of memory");
  fail_if_explained();
  Outcome outcome;
  const bool out_of_time = end.cause == ProcessEnd::Cause::OutOfTime;
  if (out_of_time && phase_ == Phase::Running) {
    outcome.add({FindingKind::NoProgress, finding::GpuTimeout{kStudentSeconds}});
  } else if (budget_.simulator_seconds < 0 && scratch_) {
    // An endless kernel is found by its steps. A grade must not hang on this machine's speed.
    throw Error("its kernels did not end within {} s on this machine's simulator", kGradedSeconds);
  } else if (budget_.simulator_seconds < 0) {
    outcome.fail(Verdict::Timeout, {problem::SimulatorTimeout{kSimulatedSeconds}});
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
    throw Error("the {} has too little free memory for this lab. Close other programs that use it",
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
