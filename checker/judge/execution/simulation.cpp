#include "judge/execution/simulation.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "model/protocol/simulator_environment.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
Simulation::Simulation(const SimulatorSetup& setup, Command& command, const Confinement* sandbox)
    : sandbox_(sandbox), file_(memfd_create("warplab-report", MFD_CLOEXEC)) {
  if (write(file_.get(), " ", 1) != 1)
    throw Error("cannot create the file that the simulator reports to: {}", std::strerror(errno));
  const fs::path folder = tools_folder() / (setup.trace_folder.empty() ? "simulator" : "tracer");
  if (!fs::is_directory(folder))
    throw Error("the simulator is missing from {}. Build the project again", folder.string());
  const auto pass = [&](const Descriptor& descriptor) {
    command.descriptors.push_back(descriptor.get());
    return std::to_string(2 + command.descriptors.size());
  };
  std::map<std::string, std::string>& variables = command.environment;
  const std::string usual = environment("LD_LIBRARY_PATH");
  // The loader splits its path at colons, so it gets the folder as an open file. But from a
  // sandbox, an open folder would be a way out.
  if (sandbox == nullptr)
    folder_ = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  variables["LD_LIBRARY_PATH"] =
      (sandbox != nullptr ? sandbox->simulator().string() : "/proc/self/fd/" + pass(folder_)) +
      (usual.empty() ? "" : ":" + usual);
  variables[sim::kReportVariable] = pass(file_);
  variables[sim::kLibraryPathsVariable] =
      join({(course_folder() / "common/").string(), (checker_folder() / "runner/").string()}, "\n");
  variables[sim::kDebugPtxVariable] = join({setup.debug_ptx.begin(), setup.debug_ptx.end()}, "\n");
  if (setup.records) {
    recording_ = Descriptor(memfd_create("warplab-recording", MFD_CLOEXEC));
    if (fcntl(recording_.get(), F_SETFL, O_APPEND) != 0)
      throw Error("cannot create the file that the simulator records to: {}", std::strerror(errno));
  }
  variables[sim::kRecordingVariable] = setup.records ? pass(recording_) : "";
  variables[sim::kFatBinaryVariable] = setup.fat_binary;
  variables[sim::kProfileVariable] = setup.profile;
  variables[sim::kTraceFolderVariable] = setup.trace_folder;
  variables[sim::kCountVariable] = setup.count ? "1" : "";
  variables[sim::kRunDebugBuildVariable] = setup.run_debug_build ? "1" : "";
  if (setup.stall_limit) variables[sim::kStallLimitVariable] = std::to_string(*setup.stall_limit);
}

bool Simulation::busy() const {
  char flag = 0;
  return pread(file_.get(), &flag, 1, 0) == 1 && flag == sim::kBusy;
}

std::string Simulation::take_recording() {
  std::string recording = read_file(fmt::format("/proc/self/fd/{}", recording_.get()));
  if (ftruncate(recording_.get(), 0) != 0)
    throw Error("cannot empty the simulator's recording: {}", std::strerror(errno));
  return recording;
}

SimulatorReport Simulation::read() {
  SimulatorReport report;
  read_into(report);
  return report;
}

void Simulation::read_into(SimulatorReport& report) {
  std::string text;
  std::array<char, 65536> chunk{};
  for (ssize_t count = 0; (count = pread(file_.get(), chunk.data(), chunk.size(),
                                         static_cast<off_t>(position_))) > 0;) {
    position_ += count;
    text.append(chunk.data(), count);
    const size_t whole = text.rfind('\n') + 1;
    for (const std::string& line : split(text.substr(0, whole), '\n')) {
      if (std::optional<SimulatorMessage> message = decode_message(line))
        report.add(std::move(*message));
    }
    text.erase(0, whole);
  }
  position_ -= text.size();  // a line that is still being written
  if (sandbox_ != nullptr) report.forget_hidden_files(*sandbox_);
}

}  // namespace warplab
