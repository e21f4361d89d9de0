#include "harness/child.hpp"

#include <driver_types.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

using protocol::Reply;
using protocol::Verb;

constexpr double kStudentSeconds = 10;  // for one call of theirs, and again for its kernels
constexpr double kOurSeconds = 120;
constexpr double kSimulatedSeconds = 60;  // for the kernels of one call
constexpr double kGradedSeconds = 240;    // the same, in a sandbox

std::string text_of(const Reply& reply) {
  return {reply.text, strnlen(reply.text, sizeof reply.text)};
}

}  // namespace

Child::Child(const std::optional<SimulatorSetup>& setup, const Sandbox* sandbox) {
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
      allowance_.excused = [&simulation = simulation_.emplace(*setup, command, sandbox)] {
        return simulation.busy();
      };
    }
    // The runner knows where the runtime was when it was built, and an installed copy may be
    // elsewhere.
    if (!setup && is_installed())
      command.environment["LD_LIBRARY_PATH"] =
          join({toolchain().libraries(), environment("LD_LIBRARY_PATH")},
               environment("LD_LIBRARY_PATH").empty() ? "" : ":");
    if (sandbox != nullptr) sandbox->confine(command, scratch_.emplace().path(), !setup);
    process_ = std::make_unique<Process>(command);
  }
  enter(Phase::Starting);
  const Reply hello = await_reply();
  device_ = {text_of(hello), static_cast<int>(hello.value), hello.devices};
}

void Child::set_effort(sim::Effort effort) {
  ask(Phase::Ours, {Verb::SetEffort}, &effort, sizeof effort);
}

std::optional<Finding> Child::last_store(uint64_t address) {
  ask(Phase::Ours, {Verb::TraceStore, 0, address});
  return tidings().last_store;
}

void Child::load(const fs::path& module) {
  const std::string path = module.string();
  ask(Phase::Loading, {Verb::Load, 0, 0, path.size()}, path.data(), path.size());
}

uint64_t Child::allocate(size_t size) {
  return ask(Phase::Ours, {Verb::Allocate, 0, 0, size}).value;
}

void Child::release(uint64_t address) { ask(Phase::Ours, {Verb::Release, 0, address}); }

void Child::fill(uint64_t address, size_t size, uint8_t value) {
  ask(Phase::Ours, {Verb::Fill, value, address, size});
}

void Child::write(uint64_t address, const std::vector<uint8_t>& bytes) {
  ask(Phase::Ours, {Verb::Write, 0, address, bytes.size()}, bytes.data(), bytes.size());
}

void Child::repeat(uint64_t address, size_t size, size_t period) {
  ask(Phase::Ours, {Verb::Repeat, 0, address, size, period});
}

std::vector<uint8_t> Child::read(uint64_t address, size_t size) {
  ask(Phase::Ours, {Verb::Read, 0, address, size});
  std::vector<uint8_t> bytes(size);
  transfer(bytes.data(), size, false);
  return bytes;
}

void Child::prepare(const protocol::Call& call) {
  ask(Phase::Preparing, {Verb::Prepare}, &call, sizeof call);
}

void Child::launch(const protocol::Call& call) {
  downloaded_ = ask(Phase::Launching, {Verb::Launch}, &call, sizeof call).value;
  enter(Phase::Running);
  await_reply();
}

protocol::Timing Child::time(const protocol::Call& call) {
  return ask(Phase::Launching, {Verb::Time}, &call, sizeof call).timing;
}

protocol::Timing Child::time_floor(Floor floor, size_t bytes_moved) {
  if (floor == Floor::Memset) return ask(Phase::Ours, {Verb::TimeMemset, 0, 0, bytes_moved}).timing;
  return ask(Phase::Ours, {Verb::TimeCopy, 0, 0, bytes_moved / 2}).timing;
}

void Child::enter(Phase phase) {
  phase_ = phase;
  allowance_.seconds = phase <= Phase::Ours ? kOurSeconds : kStudentSeconds;
  allowance_.excused_seconds = scratch_ ? kGradedSeconds : kSimulatedSeconds;
}

Reply Child::ask(Phase phase, const protocol::Request& request, const void* payload, size_t size) {
  enter(phase);
  protocol::Request copy = request;
  transfer(&copy, sizeof copy, true);
  transfer(const_cast<void*>(payload), size, true);
  return await_reply();
}

Reply Child::await_reply() {
  Reply reply;
  transfer(&reply, sizeof reply, false);
  if (reply.error != cudaSuccess) fail(reply);
  return reply;
}

void Child::transfer(void* data, size_t size, bool sending) {
  for (auto* next = static_cast<char*>(data); size > 0;) {
    const Process::Event event =
        process_->wait(allowance_, channel_.get(), sending ? POLLOUT : POLLIN);
    if (event != Process::Event::Ready) fail(event);
    const ssize_t count = sending ? send(channel_.get(), next, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : recv(channel_.get(), next, size, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count <= 0) fail(process_->wait(allowance_));
    next += count;
    size -= count;
  }
}

// The simulator knows more than an error code or an exit status can tell.
void Child::fail_if_explained() {
  const Tidings said = tidings();
  Outcome outcome = said.outcome();
  for (const Finding& finding : said.provisional) outcome.add(finding);
  if (said.stopped) outcome.fail(Verdict::Crashed, said.why_stopped());
  if (outcome.verdict != Verdict::Correct) throw ChildFailure{outcome};
}

void Child::fail(Process::Event event) {
  if (phase_ == Phase::Starting) {
    throw Error("the runner {} as it started. {}", process_->ending(), printed());
  }
  if (scratch_ && process_->killed_from_outside())
    throw Error("its process was killed, most likely because this machine ran out of memory");
  fail_if_explained();
  constexpr std::array kDoing{"",
                              "between calls",
                              "as it was loaded",
                              "in prepare()",
                              "in launch()",
                              "while its kernels ran"};
  const char* doing = kDoing.at(static_cast<size_t>(phase_));
  Outcome outcome;
  if (event == Process::Event::OutOfTime && phase_ == Phase::Running) {
    outcome.add({"no-progress", "", 0,
                 fmt::format("a kernel was still running after {} s. Look for a loop that never "
                             "ends, or a wait that nobody answers",
                             kStudentSeconds)});
  } else if (allowance_.excused_seconds < 0 && scratch_) {
    // An endless kernel is found by its steps. A grade must not hang on this machine's speed.
    throw Error("its kernels did not end within {} s on this machine's simulator", kGradedSeconds);
  } else if (allowance_.excused_seconds < 0) {
    outcome.fail(
        Verdict::Timeout,
        fmt::format("Your kernels were stopped after {} s on the simulator.", kSimulatedSeconds));
  } else if (event == Process::Event::OutOfTime) {
    outcome.fail(Verdict::Timeout,
                 fmt::format("Your code was stopped {} after {} s.", doing, kStudentSeconds));
  } else if (event != Process::Event::Exited) {
    outcome.fail(Verdict::Crashed,
                 fmt::format("Your code was stopped {} for {}.", doing, process_->excess(event)));
  } else {
    outcome.fail(Verdict::Crashed, fmt::format("Your code {} {}.", process_->ending(), doing));
  }
  throw ChildFailure{outcome};
}

void Child::fail(const Reply& reply) {
  const std::string text = text_of(reply);
  if (phase_ == Phase::Starting) throw Error("{}", text);
  if (phase_ == Phase::Loading) throw Error("cannot load the compiled kernel: {}", text);
  if (phase_ == Phase::Ours && reply.error == cudaErrorMemoryAllocation) {
    throw Error("the {} has too little free memory for this lab. Close other programs that use it",
                device_.name);
  }
  fail_if_explained();
  Outcome outcome;
  const auto add = [&](const char* kind, const char* advice) {
    outcome.add({kind, "", 0, fmt::format("CUDA reports \"{}\". {}", text, advice)});
  };
  const bool launched = phase_ == Phase::Running;
  switch (reply.error) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
      add("out-of-bounds", "A kernel read or wrote far outside its buffers");
      break;
    case cudaErrorMisalignedAddress:
      add("misaligned", "An access of N bytes must start at a multiple of N");
      break;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalInstruction:
      outcome.fail(Verdict::Crashed, fmt::format("A kernel stopped: {}.", text));
      break;
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorInvalidValue:
      if (launched) {
        add("invalid-launch",
            "The launch was refused: a block has at most 1024 threads and 48 KB of shared memory, "
            "and no size may be zero");
        break;
      }
      [[fallthrough]];
    default:
      add("api-error", "A runtime call failed");
  }
  throw ChildFailure{outcome};
}

}  // namespace warplab
