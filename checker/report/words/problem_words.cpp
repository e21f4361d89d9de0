#include "report/words/problem_words.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <cstring>
#include <variant>

#include "report/words/basic_words.hpp"
#include "report/words/compiler_words.hpp"

namespace warplab {
namespace {

std::string place_suffix(const SourceLine& place) {
  return place.file.empty() ? "" : fmt::format(" ({}:{})", display_path(place.file), place.line);
}

std::string exit_words(const ProcessEnd& end) {
  switch (end.signal) {
    case 0:
      return fmt::format("exited with status {}", end.exit_code);
    case SIGXFSZ:
      return "was stopped for writing too large a file";
    case SIGSEGV:
      return "crashed with a segmentation fault (a bad pointer in host code, such as one to device "
             "memory)";
    case SIGABRT:
      return "aborted (because of a failed assert or an uncaught exception)";
    case SIGFPE:
      return "crashed because of an integer division by zero";
    default:
      return fmt::format("was killed by signal {} ({})", end.signal, strsignal(end.signal));
  }
}

// "exited with status 3", "was stopped after 10 s".
std::string ending_words(const ProcessEnd& end) {
  const double megabytes = end.limit / (1 << 20);
  switch (end.cause) {
    case ProcessEnd::Cause::OutOfTime:
      return fmt::format("was stopped after {:g} s", end.limit);
    case ProcessEnd::Cause::OutOfMemory:
      return fmt::format("was stopped for using over {:.0f} MB of host memory", megabytes);
    case ProcessEnd::Cause::OutOfThreads:
      return fmt::format("was stopped for starting over {:g} processes and threads", end.limit);
    case ProcessEnd::Cause::OutOfDisk:
      return fmt::format("was stopped for writing over {:.0f} MB of files", megabytes);
    case ProcessEnd::Cause::Exited:
      break;
  }
  return exit_words(end);
}

struct ProblemWriter {
  std::string operator()(const problem::Unsupported& unsupported) const {
    return fmt::format(
        "The simulator does not support {}{}. This is not a mistake in your code, but you need a "
        "real GPU to run it.",
        feature_words(unsupported.feature), place_suffix(unsupported.place));
  }

  std::string operator()(const problem::Stopped& stopped) const {
    using Reason = problem::Stopped::Reason;
    const std::string place = place_suffix(stopped.place);
    switch (stopped.reason) {
      case Reason::FailedAssert:
        return fmt::format("The kernel {} stopped at a failed assert{}.", stopped.kernel, place);
      case Reason::Trap:
        return fmt::format("The kernel {} stopped at a trap instruction, such as __trap(){}.",
                           stopped.kernel, place);
      case Reason::WaitsForAbsentBlock:
        return fmt::format(
            "A block of the kernel {} waits for another block that may not have started. Take each "
            "block's number from a counter with atomicAdd, instead of from blockIdx.",
            stopped.kernel);
      case Reason::BlockTooLong:
        return fmt::format(
            "One block of the kernel {} does so much work that it cannot be simulated. Spread the "
            "work over more blocks.",
            stopped.kernel);
      case Reason::SampleFailed:
        return fmt::format(
            "The simulator runs only some of the blocks of a large case, and the kernel {} failed "
            "when it was run in that way.",
            stopped.kernel);
      case Reason::DevicePointerOnHost:
        break;
    }
    return fmt::format(
        "Host code used a pointer to device memory, which caused a segmentation fault{}. Copy the "
        "data to the host with cudaMemcpy first, or allocate it with cudaMallocManaged.",
        place);
  }

  std::string operator()(const problem::StoppedOnGpu& stopped) const {
    return fmt::format("The GPU stopped a kernel, and CUDA reports \"{}\".", stopped.cuda_message);
  }

  std::string operator()(const problem::StoppedByUser& /*stopped*/) const {
    return "The run was interrupted. This report covers only the part that ran.";
  }

  std::string operator()(const problem::SimulatorTimeout& timeout) const {
    return fmt::format("Your kernels were stopped after {:g} s on the simulator.", timeout.seconds);
  }

  std::string operator()(const problem::ProcessEnded& ended) const {
    const std::string ending = ending_words(ended.end);
    if (ended.activity != Activity::WholeProgram) {
      constexpr std::array kWhen{"",
                                 "between the checker's calls to it",
                                 "as it was loaded",
                                 "in prepare()",
                                 "in launch()",
                                 "while its kernels ran"};
      return fmt::format("Your code {} {}.", ending, kWhen.at(static_cast<size_t>(ended.activity)));
    }
    if (ended.end.cause == ProcessEnd::Cause::OutOfTime)
      return fmt::format("The program's host code {}. Use --host-seconds to allow more time.",
                         ending);
    const bool memory = ended.end.cause == ProcessEnd::Cause::OutOfMemory;
    return fmt::format("The program {}.{}", ending, memory ? " Try it with less data." : "");
  }
};

}  // namespace

std::string feature_words(const Feature& feature) {
  switch (feature.kind) {
    case Feature::Kind::Instruction:
      return "the instruction " + feature.name;
    case Feature::Kind::SpecialRegister:
      return "the name " + feature.name + " in an instruction";
    case Feature::Kind::DeviceFunction:
      return "the device function " + feature.name;
    case Feature::Kind::RuntimeCall:
      return "the call " + feature.name;
    case Feature::Kind::LibraryCall:
      return "the library call " + feature.name;
    case Feature::Kind::LibraryHeader:
      return "the library that comes with " + feature.name;
    case Feature::Kind::UnreadablePtx:
      return "this program's PTX (" + feature.name + ")";
    case Feature::Kind::InternalError:
      return "something that this program does (" + feature.name + ")";
    case Feature::Kind::CallWithRegisters:
      return "a PTX function call that passes its arguments in registers";
    case Feature::Kind::Clusters:
      return "thread block clusters";

    case Feature::Kind::CompressedTexels:
      return "normalized and block-compressed channel formats";
    case Feature::Kind::CubeMaps:
      return "cube maps";
    case Feature::Kind::SrgbTextures:
      return "sRGB textures";
    case Feature::Kind::ResourceViews:
      return "resource views";
    case Feature::Kind::DeviceHeap:
      return "malloc or free";
    case Feature::Kind::TooManyAccesses:
      return "a launch with over 130 million memory instructions to check for races";
    case Feature::Kind::Replay:
      return "the calls that this host code makes, since the grader could not replay them";
    case Feature::Kind::TooMuchData:
      break;
  }
  return "this much data, since this machine has too little memory";
}

std::string problem_words(const std::optional<Problem>& problem) {
  if (!problem) return "";
  std::string text = std::visit(ProblemWriter(), problem->details);
  if (problem->case_name.empty()) return text;
  return fmt::format("{} This happened in {}.", text,
                     case_words(problem->case_number, problem->case_name, problem->case_launch));
}

std::string compiler_lines(const Diagnostics& diagnostics) {
  if (diagnostics.stopped) return "The compiler " + ending_words(*diagnostics.stopped) + ".\n";
  if (!diagnostics.included_solution.empty()) {
    return fmt::format("The file includes {}, which is a published solution.\n",
                       display_path(diagnostics.included_solution));
  }
  if (diagnostics.undefined_functions.empty()) return diagnostics.output;
  std::string text;
  for (const std::string& name : diagnostics.undefined_functions)
    text += fmt::format("The file does not define {}\n", name);
  if (diagnostics.declaring_header.empty()) return text;
  return text + fmt::format("Keep the names and parameters exactly as {} declares them.\n",
                            display_path(diagnostics.declaring_header));
}

std::string diagnostics_words(const Diagnostics& diagnostics) {
  std::string text = compiler_lines(diagnostics);
  for (const std::string& advice : compiler_advice(text)) text += "\n" + advice + "\n";
  return text;
}

}  // namespace warplab
