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
        return "The file does not compile with -G, so only its optimized build was checked.";
      case note::Simple::ReferenceForOtherCuda:
        return "Speeds are estimates, since this course has its references only for another "
               "version of CUDA.";
      case note::Simple::LaunchWaitsForDevice:
        return "launch() waits for the device, so the time includes the host's delays. Leave out "
               "calls such as cudaDeviceSynchronize and cudaMalloc.";
      case note::Simple::FasterThanFloor:
        return "This time is well past the floor, and no kernel that moves all the data can be "
               "that "
               "fast. Do not trust it.";
      case note::Simple::FasterThanEstimate:
        return "This time is far better than the kernel's counters can explain. Do not trust it.";
      case note::Simple::TimedOneAfterAnother:
        return "This GPU takes only one process at a time, so the kernels were timed one after "
               "another instead of in turns. A change in its clock speed would affect the ratios.";

      case note::Simple::SeedIsKept:
        return "This check used the same random data as your last failed check. The seed stays the "
               "same until your kernel passes.";
      case note::Simple::PythonNotInstalled:
        break;
    }
    return "Python is not installed, so CuPy and PyTorch were not timed.";
  }

  std::string operator()(const note::DebugBuildNotRun& skipped) const {
    if (skipped.kernel.empty())
      return "The unoptimized build was not checked: " + skipped.feature.name + ".";
    return fmt::format("The unoptimized build of {} was not checked, since it uses {}.",
                       skipped.kernel, feature_words(skipped.feature));
  }

  std::string operator()(const note::NoGpu& no_gpu) const {
    return "This ran on the simulator, since " + no_gpu.reason + ".";
  }

  std::string operator()(const note::NotFullyChecked& partial) const {
    return "The GPU's verdict stands, but races, stray reads and the targets were not fully "
           "checked. " +
           problem_words(partial.problem);
  }

  std::string operator()(const note::TargetsNotCounted& why) const {
    if (why.reason == note::TargetsNotCounted::Reason::HostDoesTheWork)
      return "No target is met, since the host does the work on the case " + why.case_name +
             ". launch() must leave it to kernels.";
    if (why.reason == note::TargetsNotCounted::Reason::LibraryDoesTheWork)
      return "No target is met, since the file uses CUB, Thrust, cuBLAS or cuSPARSE. This lab asks "
             "you to write the kernel yourself, so remove the library's calls and its #include.";
    if (why.reason == note::TargetsNotCounted::Reason::DependsOnTheData)
      return "No target is met, since the kernel is efficient only on the usual data of the case " +
             why.case_name + ".";
    return "No target is met, since one block does all of a kernel's work on the case " +
           why.case_name + ". Spread the work over many blocks.";
  }

  std::string operator()(const note::NoEstimate& why) const {
    if (why.problem) return "There is no estimate for the full size. " + problem_words(why.problem);
    return "There is no estimate, since no kernel is launched for " + why.case_name + ".";
  }

  std::string operator()(const note::WorkOutsideStream& work) const {
    return fmt::format(
        "About {:.0f} µs of work ran outside the default stream or on the host, so the "
        "time runs from the call of launch() until the whole device was idle.",
        work.microseconds);
  }

  std::string operator()(const note::TimeNotConfirmed& time) const {
    return fmt::format(
        "The checker's own clock saw about {:.0f} µs more pass than the kernel's process reported, "
        "so that was added to the time.",
        time.microseconds);
  }

  std::string operator()(const note::NoisyGpu& noise) const {
    return fmt::format(
        "The GPU is too noisy to tell small differences (±{:.0f}%). Is something else using it?",
        100 * noise.spread);
  }

  std::string operator()(const note::PeerNotTimed& skipped) const {
    return fmt::format("{} was not timed: {}", skipped.peer, skipped.output);
  }

  std::string operator()(const note::NotRecorded& failure) const {
    return "This result was not recorded: " + failure.error + ".";
  }

  std::string operator()(const note::NoHistory& failure) const {
    return "This check was not compared with the previous one: " + failure.error + ".";
  }

  std::string operator()(const note::CheckedTheStarter& starter) const {
    return fmt::format("This is the starter. `{}` makes a copy for you to edit.",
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
