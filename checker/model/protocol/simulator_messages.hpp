// What the simulator tells the checker. Each message is one line of JSON in the report file that
// simulator_environment.hpp describes.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "model/findings/note.hpp"
#include "model/findings/warning.hpp"
#include "model/gpu/profile.hpp"
#include "model/gpu/timeline.hpp"

namespace warplab {

// A finding that counts only if the program goes on to fail, such as running out of memory.
struct ProvisionalFinding {
  Finding finding;
};

// A finding of a launch that is still running. It is sent again, whole, when the launch ends.
struct EarlyFinding {
  Finding finding;
};

// How far a long run has come.
struct RunProgress {
  std::string kernel;
  uint64_t launch = 0;  // counted from 1
  uint64_t blocks_started = 0;
  uint64_t blocks = 0;
};

// The answer to Hooks::report_last_store.
struct LastStore {
  SourceLine place;
};

// What a sample of a launch's blocks did to one allocation.
struct SampledAllocation {
  uint64_t address = 0;
  uint64_t size = 0;
  double loaded = 0;       // bytes that the whole grid would load, estimated
  double most_stored = 0;  // and the most that it could plausibly store
  // If the allocation remembers stores: the offsets at which some stored ranges begin and end.
  std::vector<std::array<uint64_t, 2>> stored_ranges;
};

struct SampledLaunch {
  bool all_blocks_ran = false;
  // No earlier launch or skipped block could have changed what the sampled blocks read.
  bool read_true_values = false;
  double work = 0;  // of the whole grid, estimated
  std::vector<SampledAllocation> allocations;
};

using SimulatorMessage =
    std::variant<Finding, ProvisionalFinding, problem::Unsupported, problem::Stopped,
                 note::DebugBuildNotRun, LastStore, LaunchProfile, SampledLaunch, Warning,
                 TimelineEntry, EarlyFinding, RunProgress>;

// The results have no newline.
std::string encode_message(const SimulatorMessage& message);
std::string encode_profile(const LaunchProfile& launch);

// Nothing if the line is not a message, as when a program writes to a file that is not its own.
std::optional<SimulatorMessage> decode_message(const std::string& line);
// Throws std::exception if the line is damaged. Student editions store these lines, so those of
// earlier releases are read too.
LaunchProfile decode_profile(const std::string& line);

}  // namespace warplab
