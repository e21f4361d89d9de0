#include "judge/compile/cache_limit.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

struct CacheEntry {
  fs::path path;
  time_t last_used;
  uint64_t bytes;
};

// Other processes add and delete entries meanwhile, so a file that has gone is not an error.
void list_entries(const fs::path& folder, std::vector<CacheEntry>& entries) {
  constexpr uint64_t kBlockBytes = 512;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    struct stat status{};
    if (name.size() != content_hash("").size() ||
        name.find_first_not_of("0123456789abcdef") != std::string::npos ||
        lstat(at->path().c_str(), &status) != 0)
      continue;
    CacheEntry entry{at->path(), status.st_mtime, status.st_blocks * kBlockBytes};
    std::error_code inner_error;
    for (auto file = S_ISDIR(status.st_mode) ? fs::directory_iterator(entry.path, inner_error)
                                             : end;
         !inner_error && file != end; file.increment(inner_error)) {
      if (lstat(file->path().c_str(), &status) == 0) entry.bytes += status.st_blocks * kBlockBytes;
    }
    entries.push_back(entry);
  }
}

uint64_t cache_limit_bytes() {
  const std::string setting = environment("WARPLAB_CACHE_MB");
  if (setting.size() > 9 || setting.find_first_not_of("0123456789") != std::string::npos)
    throw Error("WARPLAB_CACHE_MB must be a whole number of megabytes, but it is \"{}\"", setting);
  return (setting.empty() ? kDefaultCacheMegabytes : std::stoull(setting)) << 20U;
}

}  // namespace

void mark_as_used(const fs::path& entry) {
  utimensat(AT_FDCWD, entry.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

void trim_cache(const fs::path& cache, uint64_t limit_bytes) {
  constexpr time_t kInUseSeconds = 600;
  std::vector<CacheEntry> entries;
  list_entries(cache, entries);
  list_entries(cache / "staged", entries);
  std::sort(entries.begin(), entries.end(),
            [](const CacheEntry& a, const CacheEntry& b) { return a.last_used > b.last_used; });
  const time_t now = std::time(nullptr);
  uint64_t total = 0;
  for (const CacheEntry& entry : entries) {
    total += entry.bytes;
    std::error_code ignored;
    if (total > limit_bytes && entry.last_used < now - kInUseSeconds)
      fs::remove_all(entry.path, ignored);
  }
}

void trim_cache_now_and_then(const fs::path& cache) {
  static std::atomic<time_t> last_minute{0};
  const time_t minute = std::time(nullptr) / 60;
  if (last_minute.exchange(minute) != minute) trim_cache(cache, cache_limit_bytes());
}

}  // namespace warplab
