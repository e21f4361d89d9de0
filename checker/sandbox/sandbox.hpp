// Confines the compiler and the runner while they work on one submission. docs/grading.md says
// what that stops, and what it does not.
#pragma once

#include "support/process.hpp"

namespace warplab {

struct SandboxRules {
  // Through bubblewrap. Without, there are only Landlock, seccomp and the limits.
  bool namespaces = true;
  size_t memory_mb = 4096;
  size_t disk_mb = 512;
  size_t threads = 256;
  std::vector<fs::path> readable;  // besides the system, the toolchain and our own programs
  std::vector<fs::path> secret;    // left out, even where they lie within the system's folders
};

// "" if bubblewrap works here.
std::string why_no_namespaces();

// In words, what is left on this machine with no namespaces.
std::string weak_confinement();

class Sandbox {
 public:
  explicit Sandbox(SandboxRules rules);

  // Both can be read from inside, and go when the sandbox does.
  fs::path sources() const { return folder_.path() / "sources"; }
  fs::path cache() const { return folder_.path() / "cache"; }
  // The simulator's folder, by a name that is safe in LD_LIBRARY_PATH.
  fs::path simulator() const { return folder_.path() / "simulator"; }

  // Call it last, once the command is whole. It may then write only in `scratch`.
  void confine(Command& command, const fs::path& scratch, bool with_gpu = false) const;

  // Whether a file that the confined code names is one that it could read itself, and not change.
  bool may_quote(const fs::path& file) const;

  // Throws Error if a failed command's output is the sandbox's own complaint.
  static void throw_if_broken(const std::string& output);

 private:
  SandboxRules rules_;
  TemporaryFolder folder_;
  std::vector<fs::path> view_;
};

}  // namespace warplab
