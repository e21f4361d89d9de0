// Linux's Landlock, by which a process gives up its access to files. Its numbers are written out
// because older systems' headers lack them, and they are the same on every architecture.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>

namespace warplab::landlock {

constexpr long kCreateRuleset = 444;
constexpr long kAddRule = 445;
constexpr long kRestrictSelf = 446;

constexpr uint64_t kExecute = 1;
constexpr uint64_t kWriteFile = 2;
constexpr uint64_t kReadFile = 4;
constexpr uint64_t kReadFolder = 8;
constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kRead = kExecute | kReadFile | kReadFolder;
constexpr uint64_t kAnything = ~uint64_t{0};

// 0 or less if the kernel has none.
inline long version() { return syscall(kCreateRuleset, nullptr, 0, 1); }

class Ruleset {
 public:
  Ruleset() : descriptor_(syscall(kCreateRuleset, &handled_, sizeof handled_, 0)) {}

  bool allow(const char* path, uint64_t rights) const {
    struct __attribute__((packed)) {
      uint64_t rights;
      int32_t descriptor;
    } rule{rights & handled_, open(path, O_PATH | O_CLOEXEC)};
    struct stat file{};
    if (fstat(rule.descriptor, &file) != 0) return false;
    if (!S_ISDIR(file.st_mode)) rule.rights &= kExecute | kWriteFile | kReadFile | kTruncate;
    constexpr int kPathBeneath = 1;
    return syscall(kAddRule, descriptor_, kPathBeneath, &rule, 0) == 0 &&
           close(rule.descriptor) == 0;
  }

  bool enforce() const { return syscall(kRestrictSelf, descriptor_, 0) == 0; }

 private:
  // Version 1 has 13 rights, 2 adds moving files, and 3 truncating them.
  uint64_t handled_ = (uint64_t{1} << (version() >= 3 ? 15 : 12 + version())) - 1;
  long descriptor_;
};

}  // namespace warplab::landlock
