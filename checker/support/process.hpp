// Child processes under limits of time, memory, threads, disk and output.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <csignal>
#include "support/files.hpp"
#include "support/process_end.hpp"

namespace warplab {

// Limits on a child together with all that it starts.
struct TreeLimits {
  size_t threads = 0;
  size_t disk = 0;
  fs::path folder;  // where it may write
};

struct Command {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  // on top of ours
  std::vector<int> descriptors;                    // the child has these as 3, 4, ...
  bool use_our_streams = false;  // otherwise it reads nothing, and its output is captured
  size_t memory_limit = size_t{8} << 30U;
  std::optional<TreeLimits> tree_limits;
  bool inherit_environment = true;
  bool relays_signals = false;  // it is a wrapper, which reports a fatal signal N as status 128 + N
};

// The time that a child may spend.
struct TimeBudget {
  double seconds = 0;
  // While this returns true, time is taken from `simulator_seconds` instead.
  std::function<bool()> simulator_is_busy;
  double simulator_seconds = 0;
  double spent = 0;                     // of `seconds`
  std::function<void()> while_waiting;  // called many times a second
};

// Destroying it kills the child's whole process group. The child also dies with the thread that
// started it.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Both kill a child that breaks a limit.
  ProcessEnd wait_for_end(TimeBudget& budget);
  // Returns nothing as soon as `fd` has one of `poll_events`, and the child then still runs.
  std::optional<ProcessEnd> wait_for_descriptor(TimeBudget& budget, int fd, short poll_events);

  // Waits with no limits, and leaves the child running if it has not ended.
  bool ends_within(double seconds);

  // As a shell reports it: 128 plus the number of a fatal signal.
  int exit_code() const;

  // By a SIGKILL that we did not send, as when the machine runs out of memory.
  bool killed_from_outside() const { return ended_alone_ && fatal_signal() == SIGKILL; }
  // The start of what it printed, on both streams.
  const std::string& output() const { return output_; }

 private:
  void stop();
  bool drain_output();
  bool has_exited() const;
  int fatal_signal() const;
  std::optional<ProcessEnd> broken_limit() const;

  pid_t pid_ = -1;
  size_t memory_limit_;
  std::optional<TreeLimits> tree_limits_;
  bool relays_signals_;
  bool ended_alone_ = false;
  std::optional<int> status_;
  Descriptor output_pipe_;
  std::string output_;
};

struct ProcessResult : ProcessEnd {
  std::string output;

  bool succeeded() const { return cause == Cause::Exited && exit_code == 0; }
};

ProcessResult run_to_end(const Command& command, double seconds);

// The first executable of that name on PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace warplab
