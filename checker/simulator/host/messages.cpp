#include "simulator/host/messages.hpp"

#include <unistd.h>
#include <atomic>

#include "model/protocol/simulator_environment.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

int report_file() {
  static const int kFile =
      static_cast<int>(std::strtol(environment(kReportVariable).c_str(), nullptr, 10));
  return kFile;
}

std::atomic<bool> g_busy{false};

void set_flag(char flag) {
  g_busy = flag == kBusy;
  if (report_file() > 0 && pwrite(report_file(), &flag, 1, 0) != 1) give_up();
}

}  // namespace

void send_message(const SimulatorMessage& message) {
  const std::string line = encode_message(message) + "\n";
  if (write(report_file() > 0 ? report_file() : STDERR_FILENO, line.data(), line.size()) !=
      static_cast<ssize_t>(line.size()))
    give_up();
}

Finding finding_of(const Launch& launch, const LaunchFinding& found) {
  const ThreadLocation thread = launch.location_of(found.thread);
  Finding finding{found.kind, found.details, thread.file, thread.line, found.count};
  finding.kernel = launch.program().name;
  finding.memory = found.memory;
  finding.thread = thread;
  if (found.other) finding.other = launch.location_of(*found.other);
  return finding;
}

void send_finding(const Launch& launch, const LaunchFinding& found) {
  const Finding finding = finding_of(launch, found);
  if (found.provisional) {
    send_message(ProvisionalFinding{finding});
  } else {
    send_message(finding);
  }
}

void give_up() {
  std::fflush(nullptr);
  _exit(kGaveUp);
}

bool Busy::is_on() { return g_busy; }

Busy::Busy() { set_flag(kBusy); }
Busy::~Busy() { set_flag(' '); }

}  // namespace warplab::sim
