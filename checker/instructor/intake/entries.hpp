// The files of a folder or an archive, one at a time. Nothing is ever written under an entry's own
// name, so no name can reach outside the work folder.
#pragma once

#include <functional>

#include "support/files.hpp"

namespace warplab {

struct Entry {
  enum class Kind : uint8_t { File, Folder, Link, Unreadable };

  std::string path;  // UTF-8, with "/" between its parts
  Kind kind = Kind::File;
  uint64_t size = 0;  // as declared, so it may lie
  // Copies a file's content and gives its size. Throws Damaged, as it does past `most` bytes.
  std::function<uint64_t(const fs::path& copy, uint64_t most)> save;
};

// What is wrong with a file or an archive, in words that follow its name.
struct Damaged {
  std::string why;
};

using Visit = std::function<void(const Entry&)>;

// In order of name, leaving out `skipped`. A link is followed only at the top, where the instructor
// made it.
void walk_folder(const fs::path& folder, const fs::path& skipped, const Visit& visit);

// Throws Damaged.
void walk_archive(const fs::path& file, const Visit& visit);

bool is_archive_name(const std::string& path);

// What systems and tools leave behind: __MACOSX, .git, Thumbs.db.
bool is_system_file(const std::string& path);

// The path without "." and empty parts, or "" if it is absolute or has "..".
std::string safe_path(const std::string& path);

}  // namespace warplab
