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

// Time that a child may still spend.
struct Allowance {
  double seconds = 0;
  // While this answers true, time is taken from `excused_seconds` instead.
  std::function<bool()> excused;
  double excused_seconds = 0;
};

// Destroying it kills the child's whole process group. The child also dies with the thread that
// started it.
class Process {
 public:
  enum class Event : uint8_t { Ready, Exited, OutOfTime, OutOfMemory, OutOfThreads, OutOfDisk };

  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for `poll_events` on `fd` or, with no descriptor, for the exit. A child that breaks a
  // limit is killed.
  Event wait(Allowance& allowance, int fd = -1, short poll_events = 0);

  // Waits with no limits, and leaves the child running if it has not ended.
  bool ends_within(double seconds);

  // As a shell reports it: 128 plus the number of a fatal signal.
  int exit_code() const;
  // "exited with status 3", "was killed by a segmentation fault".
  std::string ending() const;
  // "using over 8192 MB of memory", for one of the three events that say so.
  std::string excess(Event event) const;
  // By a SIGKILL that we did not send, as when the machine runs out of memory.
  bool killed_from_outside() const { return ended_alone_ && fatal_signal() == SIGKILL; }
  // The start of what it printed, on both streams.
  const std::string& output() const { return output_; }

 private:
  void stop();
  bool drain_output();
  bool has_exited() const;
  int fatal_signal() const;
  std::optional<Event> broken_limit() const;

  pid_t pid_ = -1;
  size_t memory_limit_;
  std::optional<TreeLimits> tree_limits_;
  bool relays_signals_;
  bool ended_alone_ = false;
  std::optional<int> status_;
  Descriptor output_pipe_;
  std::string output_;
};

struct Finished {
  Process::Event event;
  int exit_code;
  std::string output;
  std::string excess;  // if it was stopped for one

  bool succeeded() const { return event == Process::Event::Exited && exit_code == 0; }
};

Finished run_to_end(const Command& command, double seconds);

// The first executable of that name on PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace warplab
