// A problem is what ended a run when there is no finding to blame: a crash, a limit, or something
// that the simulator does not support. report/words/problem_words.cpp writes the sentences.
#pragma once

#include <variant>

#include "model/findings/place.hpp"
#include "support/process_end.hpp"

namespace warplab {

// A part of CUDA that the simulator does not support.
struct Feature {
  enum class Kind : uint8_t {
    Instruction,  // these have a name
    SpecialRegister,
    DeviceFunction,
    RuntimeCall,
    LibraryCall,
    LibraryHeader,
    UnreadablePtx,  // the name is the parser's message
    InternalError,  // the name is the exception's message
    CallWithRegisters,
    Clusters,

    CompressedTexels,
    CubeMaps,
    SrgbTextures,
    ResourceViews,
    DeviceHeap,  // unsupported only in the run of a -G build, which must be undone
    TooManyAccesses,
    TooMuchData,
    Replay,  // the recording of what the host code did makes no sense
  };

  Kind kind = Kind::Instruction;
  std::string name;
};

// What the user's code was doing.
enum class Activity : uint8_t { WholeProgram, BetweenCalls, Loading, Prepare, Launch, Kernels };

namespace problem {

struct Unsupported {
  Feature feature;
  SourceLine place;
};

// The simulator stopped a kernel or the host code.
struct Stopped {
  enum class Reason : uint8_t {
    FailedAssert,
    Trap,
    DevicePointerOnHost,
    BlockTooLong,  // these three happen only when a sample of the blocks is run
    SampleFailed,
    WaitsForAbsentBlock,
  };
  Reason reason = Reason::FailedAssert;
  std::string kernel;
  SourceLine place;
};

struct StoppedOnGpu {
  std::string cuda_message;
};

// By Ctrl-C or another signal to the checker.
struct StoppedByUser {
  int signal = 0;
};

struct SimulatorTimeout {
  double seconds = 0;
};

// The process ended, or was stopped at one of its limits.
struct ProcessEnded {
  Activity activity = Activity::WholeProgram;
  ProcessEnd end;
};

}  // namespace problem

struct Problem {
  std::variant<problem::Unsupported, problem::Stopped, problem::StoppedOnGpu,
               problem::SimulatorTimeout, problem::ProcessEnded, problem::StoppedByUser>
      details;
  std::string case_name;  // of the lab's case, if there is one
  int case_number = 0;    // these two are as in a Finding
  int case_launch = 1;
};

}  // namespace warplab
