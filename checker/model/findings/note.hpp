// A note is something that the user should know about a result, and that does not change its
// verdict. report/words/note_words.cpp writes the sentences.
#pragma once

#include <optional>
#include "model/findings/finding.hpp"
#include "model/findings/problem.hpp"

namespace warplab {
namespace note {

// Notes that need no details.
enum class Simple : uint8_t {
  NoDebugBuild,
  ReferenceForOtherCuda,
  LaunchWaitsForDevice,
  FasterThanFloor,
  FasterThanEstimate,
  TimedOneAfterAnother,
  SeedIsKept,  // the check used the seed of an earlier one that failed
  PythonNotInstalled,
};

// The -G build was left out, for one kernel or, if there is no name, for all of them.
struct DebugBuildNotRun {
  std::string kernel;
  Feature feature;
};

struct NoGpu {
  std::string reason;  // from the CUDA runtime or the driver
};

// The GPU found the kernel correct, and the simulator could not finish with it.
struct NotFullyChecked {
  std::optional<Problem> problem;
};

// The counters would not show what the job costs.
struct TargetsNotCounted {
  enum class Reason : uint8_t {
    HostDoesTheWork,
    OneBlockDoesTheWork,
    DependsOnTheData,
    LibraryDoesTheWork
  };
  Reason reason = Reason::HostDoesTheWork;
  std::string case_name;
};

// Sampling a benchmark failed. With no problem, it launched no kernel.
struct NoEstimate {
  std::string case_name;
  std::optional<Problem> problem;
};

struct WorkOutsideStream {
  double microseconds = 0;
};

// The checker's own clock saw that much more time pass than the student's process reported.
struct TimeNotConfirmed {
  double microseconds = 0;
};

struct NoisyGpu {
  double spread = 0;  // as a share of the median
};

// A library that `bench` could not time.
struct PeerNotTimed {
  std::string peer;
  std::string output;  // of the compiler, or of Python
};

struct NotRecorded {
  std::string error;
};

// The file of earlier checks could not be read or written.
struct NoHistory {
  std::string error;
};

struct CheckedTheStarter {
  std::string lab;
};

}  // namespace note

using Note = std::variant<note::Simple, note::DebugBuildNotRun, note::NoGpu, note::NotFullyChecked,
                          note::TargetsNotCounted, note::NoEstimate, note::WorkOutsideStream,
                          note::TimeNotConfirmed, note::NoisyGpu, note::PeerNotTimed,
                          note::NotRecorded, note::CheckedTheStarter, note::NoHistory>;

}  // namespace warplab
