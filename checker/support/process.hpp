// Child processes under limits of time, memory and output.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct Command {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  // on top of ours
  std::vector<int> descriptors;                    // the child has these as 3, 4, ...
  bool use_our_streams = false;  // otherwise it reads nothing, and its output is captured
  size_t memory_limit = size_t{8} << 30U;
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
  enum class Event : uint8_t { Ready, Exited, OutOfTime, OutOfMemory };

  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for `poll_events` on `fd` or, with no descriptor, for the exit. A child that breaks a
  // limit is killed.
  Event wait(Allowance& allowance, int fd = -1, short poll_events = 0);

  // As a shell reports it: 128 plus the number of a fatal signal.
  int exit_code() const;
  // "exited with status 3", "was killed by a segmentation fault".
  std::string ending() const;
  // The start of what it printed, on both streams.
  const std::string& output() const { return output_; }

 private:
  void stop();
  bool drain_output();
  bool has_exited() const;
  bool over_memory_limit() const;

  pid_t pid_ = -1;
  size_t memory_limit_;
  std::optional<int> status_;
  Descriptor output_pipe_;
  std::string output_;
};

struct Finished {
  Process::Event event;
  int exit_code;
  std::string output;

  bool succeeded() const { return event == Process::Event::Exited && exit_code == 0; }
};

Finished run_to_end(const Command& command, double seconds);

// The first executable of that name on PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace warplab
