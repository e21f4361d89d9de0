// Waits for a kernel to be saved, for `lab watch`.
#pragma once

#include "support/files.hpp"

namespace warplab {

// Notices saves by looking at contents, which works for editors that save by renaming and for
// folders that a container or WSL shares, where the kernel sends no events.
class Watcher {
 public:
  // Watches the file, and the headers beside it.
  explicit Watcher(fs::path file) : file_(std::move(file)), seen_(contents()) {}

  // Returns once they differ from when it last returned, and have settled.
  void wait_for_change();

 private:
  // "" while the file is missing, as in the middle of a save.
  std::string contents() const;

  fs::path file_;
  std::string seen_;
};

}  // namespace warplab
