#include "support/usage.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <limits>
#include <set>

namespace warplab {
namespace {

constexpr size_t kBlockBytes = 512;
constexpr size_t kBytesOfEntry = 64 << 10;  // so that many empty files meet the limit too

// Processes come and go as we look, so nothing here is an error.
template <class Visit>
void for_entries(const fs::path& folder, Visit visit) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    visit(at->path());
  }
}

size_t bytes_in(const fs::path& folder) {
  size_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error);
       !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    struct stat file{};
    if (lstat(at->path().c_str(), &file) == 0) bytes += file.st_blocks * kBlockBytes;
    bytes += kBytesOfEntry;
  }
  // A folder that we cannot look into could hold anything.
  const bool hidden = error && error != std::errc::no_such_file_or_directory;
  return hidden ? std::numeric_limits<size_t>::max() / 2 : bytes;
}

}  // namespace

size_t resident_memory(pid_t process) {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

Usage usage_of_tree(pid_t root, const fs::path& folder) {
  constexpr size_t kMostCounted = 2048;  // or a fork bomb could outrun the walk
  Usage usage{0, 0, bytes_in(folder)};
  std::set<std::pair<dev_t, ino_t>> nameless;
  for (std::vector<pid_t> waiting{root}; !waiting.empty() && usage.threads < kMostCounted;) {
    const pid_t process = waiting.back();
    waiting.pop_back();
    usage.memory += resident_memory(process);
    for_entries(fmt::format("/proc/{}/task", process), [&](const fs::path& thread) {
      ++usage.threads;
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) waiting.push_back(child);
    });
    for_entries(fmt::format("/proc/{}/fd", process), [&](const fs::path& descriptor) {
      struct stat file{};
      if (stat(descriptor.c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0 &&
          nameless.emplace(file.st_dev, file.st_ino).second)
        usage.disk += file.st_blocks * kBlockBytes;
    });
  }
  return usage;
}

}  // namespace warplab
