#include "report/words/note_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/lab/catalog.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/problem_words.hpp"

namespace warplab {
namespace {

struct NoteWriter {
  std::string operator()(note::Simple simple) const {
    switch (simple) {
      case note::Simple::NoDebugBuild:
        return "The file does not compile as a debug build (nvcc -G), so only its optimized build "
               "was checked.";
      case note::Simple::ReferenceForOtherCuda:
        return "The times are estimates, because this edition's reference solutions were compiled "
               "for another version of CUDA.";
      case note::Simple::LaunchWaitsForDevice:
        return "launch() waits for the device, so the time includes delays on the host. Remove "
               "calls such as cudaDeviceSynchronize from launch(), and move cudaMalloc to "
               "prepare().";
      case note::Simple::FasterThanFloor:
        return "This time is far below the floor, which is the least time that the hardware needs "
               "for the job. Do not trust it.";
      case note::Simple::FasterThanEstimate:
        return "This time is far shorter than the simulator estimates from the work that the "
               "kernel does. Do not trust it.";
      case note::Simple::TimedOneAfterAnother:
        return "This GPU allows only one process at a time, so the kernels were timed one after "
               "another instead of taking turns. If its clock speed changed meanwhile, the "
               "comparison is less exact.";

      case note::Simple::SeedIsKept:
        return "This check reused the seed of your last failed check, so the data is the same. The "
               "seed stays until your kernel passes.";
      case note::Simple::PythonNotInstalled:
        break;
    }
    return "Python is not installed, so CuPy and PyTorch were not timed.";
  }

  std::string operator()(const note::DebugBuildNotRun& skipped) const {
    if (skipped.kernel.empty())
      return "The debug build (nvcc -G) was not checked: " + skipped.feature.name + ".";
    return fmt::format(
        "The debug build (nvcc -G) of the kernel {} was not checked, because it uses {}.",
        skipped.kernel, feature_words(skipped.feature));
  }

  std::string operator()(const note::NoGpu& no_gpu) const {
    return "This ran on the simulator, because " + no_gpu.reason + ".";
  }

  std::string operator()(const note::NotFullyChecked& partial) const {
    return "The output was right on the GPU, but the simulator could not finish. So races, "
           "out-of-bounds reads and the targets were not fully checked. " +
           problem_words(partial.problem);
  }

  std::string operator()(const note::TargetsNotCounted& why) const {
    using Reason = note::TargetsNotCounted::Reason;
    const std::string start = "No target counts as met, because ";
    const std::string in_case = case_words(0, why.case_name);
    if (why.reason == Reason::HostDoesTheWork)
      return start + "the host does the work in " + in_case + ". launch() must do it with kernels.";
    if (why.reason == Reason::LibraryDoesTheWork)
      return start +
             "the file uses CUB, Thrust, cuBLAS or cuSPARSE. This lab asks you to write the kernel "
             "yourself, so remove the library's calls and its #include.";
    if (why.reason == Reason::DependsOnTheData)
      return start + "the kernel runs many more instructions when " + in_case +
             " is given new data.";
    return start + "a single block does all of a kernel's work in " + in_case +
           ". Spread the work over many blocks.";
  }

  std::string operator()(const note::NoEstimate& why) const {
    if (why.problem)
      return "The time for the benchmark could not be estimated. " + problem_words(why.problem);
    return "The time could not be estimated, because no kernel is launched for " +
           case_words(0, why.case_name) + ".";
  }

  std::string operator()(const note::WorkOutsideStream& work) const {
    return fmt::format(
        "About {:.0f} µs of work ran outside the default stream or on the host. So the time was "
        "measured from the call of launch() until the whole device was idle.",
        work.microseconds);
  }

  std::string operator()(const note::TimeNotConfirmed& time) const {
    return fmt::format(
        "The checker's own clock measured about {:.0f} µs more than the kernel's process reported, "
        "so the difference was added to the time.",
        time.microseconds);
  }

  std::string operator()(const note::NoisyGpu& noise) const {
    return fmt::format(
        "The times vary by ±{:.0f}%, which is too noisy to show small differences. Check whether "
        "another program is using the GPU.",
        100 * noise.spread);
  }

  std::string operator()(const note::PeerNotTimed& skipped) const {
    return fmt::format("{} was not timed: {}", skipped.peer, skipped.output);
  }

  std::string operator()(const note::NotRecorded& failure) const {
    return "This result was not recorded: " + failure.error + ".";
  }

  std::string operator()(const note::NoHistory& failure) const {
    return "Seeds and results are not being kept from one check to the next: " + failure.error +
           ".";
  }

  std::string operator()(const note::CheckedTheStarter& starter) const {
    return fmt::format(
        "This was a check of the starter code. Run `{}` to make a copy that you can edit.",
        command_text("start " + short_name(starter.lab)));
  }
};

}  // namespace

std::vector<std::string> notes_words(const std::vector<Note>& notes) {
  std::vector<std::string> texts;
  for (const Note& note : notes) {
    std::string text = std::visit(NoteWriter(), note);
    if (std::find(texts.begin(), texts.end(), text) == texts.end())
      texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace warplab
