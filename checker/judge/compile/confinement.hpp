// What the judge needs of a sandbox, when it checks code that it cannot trust. The sandbox itself
// is in instructor/sandbox, since only grading uses one.
#pragma once

#include "support/process.hpp"

namespace warplab {

enum class GpuAccess : uint8_t { Denied, Allowed };

class Confinement {
 public:
  Confinement() = default;
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
  virtual ~Confinement() = default;

  // A folder for compiled files that confined code can read, and that no other submission sees.
  virtual fs::path cache() const = 0;
  // The simulator's folder, by a name that is safe in LD_LIBRARY_PATH.
  virtual fs::path simulator() const = 0;
  // A copy of one of the course's compiled files, which confined code can read.
  virtual fs::path share(const fs::path& file) const = 0;

  // Call it last, once the command is complete. The command may then write only in `scratch`.
  virtual void confine(Command& command, const fs::path& scratch, GpuAccess gpu) const = 0;
  // Whether a file that confined code names is one that it could read itself, and not change.
  virtual bool may_quote(const fs::path& file) const = 0;
  // Throws Error if a failed command's output is the sandbox's own complaint.
  virtual void throw_if_broken(const std::string& output) const = 0;
};

}  // namespace warplab
