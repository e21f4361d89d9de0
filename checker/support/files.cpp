#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warplab {
namespace {

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw Error("cannot create the folder {}: {}", folder.string(), error.message());
}

bool write_all(const fs::path& path, std::string_view content, Durability durability) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() < 0) return false;
  while (!content.empty()) {
    const ssize_t written = write(file.get(), content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(written);
  }
  return durability == Durability::Usual || fsync(file.get()) == 0;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 65536> chunk{};
  ssize_t count = -1;
  while (file.get() >= 0 && (count = read(file.get(), chunk.data(), chunk.size())) > 0) {
    content.append(chunk.data(), count);
  }
  if (count < 0) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  return content;
}

void write_file(const fs::path& path, std::string_view content, Durability durability) {
  make_folder(path.parent_path());
  // Renaming over a link, a pipe or /dev/stdout would replace it rather than write to it.
  const fs::file_status status = fs::symlink_status(path);
  const bool direct = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft =
      direct ? path : fs::path(fmt::format("{}.{}.tmp", path.string(), gettid()));
  if (write_all(draft, content, durability) && (direct || rename(draft.c_str(), path.c_str()) == 0))
    return;
  const int cause = errno;
  if (!direct) unlink(draft.c_str());
  throw Error("cannot write {}: {}", path.string(), std::strerror(cause));
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path relative = fs::relative(path, folder, error);
  return !error && !relative.empty() && *relative.begin() != "..";
}

std::string display_path(const fs::path& path) {
  return (is_within(path, fs::current_path()) ? fs::relative(path) : path).string();
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  make_folder(parent);
  std::string name = (parent / "warplab-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot create a folder in {}: {}", parent.string(), std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor::Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Descriptor::~Descriptor() {
  const int saved = errno;
  if (fd_ >= 0) close(fd_);
  errno = saved;
}

FileLock::FileLock(const fs::path& path, const std::function<void()>& when_taken) {
  make_folder(path.parent_path());
  file_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  while (file_.get() < 0 || flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    // Some clusters' file systems have no locks. Every write is whole, so work is at worst
    // repeated.
    if (file_.get() >= 0 && (errno == ENOSYS || errno == ENOLCK)) return;
    if (errno != EWOULDBLOCK)
      throw Error("cannot lock {}: {}", path.string(), std::strerror(errno));
    if (when_taken) when_taken();
    throw_if_interrupted();
    usleep(10'000);
  }
}

}  // namespace warplab
