// Confines the compiler and the runner while they work on one submission. docs/sandbox.md says
// what that stops, and what it does not.
#pragma once

#include "judge/compile/confinement.hpp"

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

class Sandbox final : public Confinement {
 public:
  explicit Sandbox(SandboxRules rules);

  // The sources and the cache can be read from inside, and are deleted with the sandbox.
  fs::path sources() const { return folder_.path() / "sources"; }
  fs::path cache() const override { return folder_.path() / "cache"; }
  fs::path simulator() const override { return folder_.path() / "simulator"; }
  fs::path share(const fs::path& file) const override;

  void confine(Command& command, const fs::path& scratch, GpuAccess gpu) const override;
  bool may_quote(const fs::path& file) const override;
  void throw_if_broken(const std::string& output) const override;

 private:
  SandboxRules rules_;
  TemporaryFolder folder_;
  std::vector<fs::path> view_;
};

}  // namespace warplab
