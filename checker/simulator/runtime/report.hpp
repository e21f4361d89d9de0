// Messages to the checker, as environment.hpp describes them.
#pragma once

#include <string>

#include "analysis/profile.hpp"
#include "simulator/machine/launch.hpp"

namespace warplab::sim {

void report_finding(const Launch& launch, const Finding& finding);

// A provisional finding counts only if the program goes on to fail.
void report_host_finding(const char* kind, const SourceLine& place, const std::string& message,
                         bool provisional);

// `subject` is "stopped", for what ended a kernel or the program with no finding, "last_store" or
// "note".
void report_place(const char* subject, const SourceLine& place, const std::string& message = "");

void report_profile(const LaunchProfile& profile);

// Ends the process.
[[noreturn]] void report_unsupported(const std::string& what, const SourceLine& place);
[[noreturn]] void give_up();

// While one exists, the checker's clock for host code stands still.
class Busy {
 public:
  Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy();
};

}  // namespace warplab::sim
