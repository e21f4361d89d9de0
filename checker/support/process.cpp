#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "support/usage.hpp"

namespace warplab {
namespace {

constexpr size_t kOutputLimit = size_t{1} << 20U;
constexpr int kFirstPassedDescriptor = 3;
constexpr int kSpareDescriptors = 100;  // copies wait up here, so that none overwrites another

std::vector<std::string> environment_with(const Command& command) {
  const std::map<std::string, std::string>& changes = command.environment;
  std::vector<std::string> entries;
  for (char* const* entry = environ; command.inherit_environment && *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (changes.count(text.substr(0, text.find('='))) == 0) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> as_pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Runs between fork and exec, so it must not allocate.
void arrange_child(std::vector<int>& descriptors, int output, bool own_group) {
  if (own_group) setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (output >= 0) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  for (int& fd : descriptors) fd = fcntl(fd, F_DUPFD_CLOEXEC, kSpareDescriptors);
  int target = kFirstPassedDescriptor;
  for (const int fd : descriptors) dup2(fd, target++);
}

}  // namespace

Process::Process(const Command& command)
    : memory_limit_(command.memory_limit),
      tree_limits_(command.tree_limits),
      relays_signals_(command.relays_signals) {
  const std::optional<fs::path> program = find_program(command.arguments.at(0));
  if (!program) throw Error("cannot run {}: there is no such program", command.arguments[0]);
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> variables = environment_with(command);
  const std::vector<char*> argv = as_pointers(arguments);
  const std::vector<char*> envp = as_pointers(variables);
  std::vector<int> descriptors = command.descriptors;

  std::array<int, 2> ends{-1, -1};
  if (!command.use_our_streams && pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("cannot make a pipe: {}", std::strerror(errno));
  }
  output_pipe_ = Descriptor(ends[0]);
  const Descriptor write_end(ends[1]);
  // Only the terminal's foreground group may read from it.
  const bool own_group = !command.use_our_streams || isatty(STDIN_FILENO) == 0;

  pid_ = fork();
  if (pid_ < 0) throw Error("cannot start {}: {}", arguments[0], std::strerror(errno));
  if (pid_ == 0) {
    arrange_child(descriptors, write_end.get(), own_group);
    execve(program->c_str(), argv.data(), envp.data());
    _exit(127);
  }
  if (own_group) setpgid(pid_, pid_);
  if (ends[0] >= 0) fcntl(ends[0], F_SETFL, O_NONBLOCK);
}

Process::~Process() { stop(); }

void Process::stop() {
  if (status_) return;
  // The child is not yet reaped, so its number cannot have gone to another process.
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = status;
}

// Reads at most one pipe's worth, so that a child that prints for ever still runs out of time.
bool Process::drain_output() {
  if (output_pipe_.get() < 0) return false;
  std::array<char, 65536> chunk{};
  const ssize_t count = read(output_pipe_.get(), chunk.data(), chunk.size());
  if (count > 0 && output_.size() < kOutputLimit) output_.append(chunk.data(), count);
  if (count == 0) output_pipe_ = Descriptor();
  return count > 0;
}

bool Process::has_exited() const {
  siginfo_t info{};
  return status_ ||
         (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0);
}

std::optional<ProcessEnd> Process::broken_limit() const {
  using Cause = ProcessEnd::Cause;
  const auto broke = [](Cause cause, size_t limit) {
    return ProcessEnd{cause, 0, 0, static_cast<double>(limit)};
  };
  if (!tree_limits_) {
    if (resident_memory(pid_) > memory_limit_) return broke(Cause::OutOfMemory, memory_limit_);
    return std::nullopt;
  }
  const Usage usage = usage_of_tree(pid_, tree_limits_->folder);
  if (usage.threads > tree_limits_->threads)
    return broke(Cause::OutOfThreads, tree_limits_->threads);
  if (usage.memory > memory_limit_) return broke(Cause::OutOfMemory, memory_limit_);
  if (usage.disk > tree_limits_->disk) return broke(Cause::OutOfDisk, tree_limits_->disk);
  return std::nullopt;
}

ProcessEnd Process::wait_for_end(TimeBudget& budget) {
  return wait_for_descriptor(budget, -1, 0).value_or(ProcessEnd());
}

std::optional<ProcessEnd> Process::wait_for_descriptor(TimeBudget& budget, int fd,
                                                       short poll_events) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenChecks(15);
  for (auto before = Clock::now(), next_check = before;;) {
    throw_if_interrupted();
    std::array<pollfd, 2> watched{{{fd, poll_events, 0}, {output_pipe_.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), output_pipe_.get() < 0 ? 4 : 20);
    if (watched[1].revents != 0) drain_output();
    if (budget.while_waiting) budget.while_waiting();

    const auto now = Clock::now();
    // A long gap means that we were suspended, which is not the child's doing.
    const double elapsed = std::min(std::chrono::duration<double>(now - before).count(), 0.5);
    before = now;
    if (budget.simulator_is_busy && budget.simulator_is_busy()) {
      budget.simulator_seconds -= elapsed;
    } else {
      budget.spent += elapsed;
    }

    ProcessEnd end;
    if (budget.spent > budget.seconds || budget.simulator_seconds < 0) {
      end = {ProcessEnd::Cause::OutOfTime, 0, 0, budget.seconds};
    } else if (watched[0].revents != 0) {
      return std::nullopt;
    } else if (!has_exited()) {
      if (now < next_check) continue;
      next_check = now + kBetweenChecks;
      const std::optional<ProcessEnd> broken = broken_limit();
      if (!broken) continue;
      end = *broken;
    }
    ended_alone_ = end.cause == ProcessEnd::Cause::Exited;
    stop();
    while (output_.size() < kOutputLimit && drain_output()) {
    }
    end.exit_code = exit_code();
    end.signal = fatal_signal();
    return end;
  }
}

bool Process::ends_within(double seconds) {
  constexpr int kStepMs = 50;
  for (int waited = 0; waited < 1000 * seconds && !has_exited(); waited += kStepMs) {
    throw_if_interrupted();
    drain_output();
    poll(nullptr, 0, kStepMs);
  }
  if (!has_exited()) return false;
  TimeBudget to_reap{60};
  wait_for_end(to_reap);
  return true;
}

int Process::exit_code() const {
  const int status = status_.value_or(0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int Process::fatal_signal() const {
  const int signal = exit_code() - 128;
  const bool signalled = WIFSIGNALED(status_.value_or(0)) || relays_signals_;
  return signalled && signal > 0 && signal < NSIG ? signal : 0;
}

ProcessResult run_to_end(const Command& command, double seconds) {
  Process process(command);
  TimeBudget budget{seconds};
  const ProcessEnd end = process.wait_for_end(budget);
  return {end, process.output()};
}

std::optional<fs::path> find_program(const std::string& name) {
  const std::vector<std::string> folders =
      contains(name, "/") ? std::vector<std::string>{""} : split(environment("PATH"), ':');
  for (const std::string& folder : folders) {
    fs::path path = fs::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0 && !fs::is_directory(path)) return path;
  }
  return std::nullopt;
}

}  // namespace warplab
