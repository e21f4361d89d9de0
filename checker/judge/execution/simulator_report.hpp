// What the simulator has reported, sorted by type.
#pragma once

#include "judge/compile/confinement.hpp"
#include "judge/results/result.hpp"
#include "model/protocol/simulator_messages.hpp"

namespace warplab {

struct SimulatorReport {
  std::vector<Finding> findings;     // one per kind and line
  std::vector<Finding> provisional;  // they count only if the program fails
  std::optional<problem::Unsupported> unsupported;
  std::optional<problem::Stopped> stopped;
  std::optional<SourceLine> last_store;
  std::vector<Note> notes;
  Profiles launches;
  std::vector<SampledLaunch> samples;
  std::vector<Warning> warnings;
  Timeline timeline;
  std::vector<Finding> early;  // of the launch that is still running
  std::optional<RunProgress> progress;

  void add(SimulatorMessage message);

  // A #line directive can name any file, and reports quote the lines that are named. This forgets
  // the names of files that the confined code could not read.
  void forget_hidden_files(const Confinement& sandbox);

  // The findings and the notes, and the verdict if something was unsupported.
  Outcome outcome() const;
};

}  // namespace warplab
