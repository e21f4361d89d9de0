// Reading, writing and locking files, and temporary folders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

enum class Durability : uint8_t { Usual, ThroughPowerLoss };

// Creates the folder if need be. A reader, or a crash, sees the old file or the whole new one.
void write_file(const fs::path& path, std::string_view content,
                Durability durability = Durability::Usual);

// The files of a folder that end in `extension`, sorted. None if there is no such folder.
std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension);

bool is_within(const fs::path& path, const fs::path& folder);

// The path as a user would type it: relative if it lies below the working folder.
std::string display_path(const fs::path& path);

class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

// Waits for, and holds, an exclusive lock among processes.
class FileLock {
 public:
  // `when_taken` is called while another process has it, and may throw.
  explicit FileLock(const fs::path& path, const std::function<void()>& when_taken = {});

 private:
  Descriptor file_;
};

}  // namespace warplab
