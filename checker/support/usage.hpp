// What a process uses of the machine, read from /proc.
#pragma once

#include <sys/types.h>

#include "support/files.hpp"

namespace warplab {

struct Usage {
  size_t memory = 0;  // resident, since CUDA reserves far more addresses than it uses
  size_t threads = 0;
  size_t disk = 0;
};

size_t resident_memory(pid_t process);

// Of a process and all below it. The disk is that of `folder`, and of open files that have no name.
Usage usage_of_tree(pid_t root, const fs::path& folder);

}  // namespace warplab
