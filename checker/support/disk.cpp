#include "support/disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "support/text.hpp"

namespace warplab {
namespace {

// Really asks for the space, since the free space that a disk reports ignores quotas and inodes.
bool has_room_for(const fs::path& folder, off_t bytes) {
  std::string name = folder / "space-XXXXXX";
  const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  const int error = file.get() < 0 ? errno : posix_fallocate(file.get(), 0, bytes);
  if (file.get() >= 0) unlink(name.c_str());
  return error != ENOSPC && error != EDQUOT;
}

}  // namespace

std::optional<fs::path> find_full_folder(const std::vector<fs::path>& folders,
                                         std::string_view tool_output) {
  const bool complained = contains(tool_output, "No space left on device") ||
                          contains(tool_output, "Disk quota exceeded");
  // The smaller sizes come first, so that the fuller of two disks is named.
  const off_t largest = complained ? 256 << 20 : 8 << 20;
  for (off_t bytes = 32 << 10; bytes <= largest; bytes *= 2) {
    for (const fs::path& folder : folders) {
      if (!has_room_for(folder, bytes)) return folder;
    }
  }
  return std::nullopt;
}

}  // namespace warplab
