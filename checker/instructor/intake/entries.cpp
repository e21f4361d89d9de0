#include "instructor/intake/entries.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "instructor/archive/archive.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

Damaged too_large(uint64_t most) { return {fmt::format("is larger than {} MB", most >> 20U)}; }

void walk_below(const fs::path& folder, const std::string& prefix, const fs::path& skipped,
                const Visit& visit) {
  std::vector<fs::path> children{fs::directory_iterator(folder), fs::directory_iterator()};
  std::sort(children.begin(), children.end());
  for (const fs::path& child : children) {
    throw_if_interrupted();
    std::error_code error;
    Entry entry{prefix + decode_text(child.filename().string(), kZipCodePage)};
    if (is_system_file(entry.path) || fs::equivalent(child, skipped, error)) continue;
    const fs::file_status status =
        prefix.empty() ? fs::status(child, error) : fs::symlink_status(child, error);
    if (fs::is_directory(status)) {
      entry.kind =
          access(child.c_str(), R_OK | X_OK) == 0 ? Entry::Kind::Folder : Entry::Kind::Unreadable;
    } else if (!fs::is_regular_file(status)) {
      entry.kind = Entry::Kind::Link;
    } else if (access(child.c_str(), R_OK) != 0) {
      entry.kind = Entry::Kind::Unreadable;
    }
    entry.save = [&](const fs::path& copy, uint64_t most) {
      if (fs::file_size(child) > most) throw too_large(most);
      fs::copy_file(child, copy, fs::copy_options::overwrite_existing);
      return fs::file_size(copy);
    };
    visit(entry);
    if (entry.kind == Entry::Kind::Folder) walk_below(child, entry.path + "/", skipped, visit);
  }
}

}  // namespace

void walk_folder(const fs::path& folder, const fs::path& skipped, const Visit& visit) {
  walk_below(folder, "", skipped, visit);
}

void walk_archive(const fs::path& file, const Visit& visit) {
  const auto blaming_it = [](auto work) {
    try {
      return work();
    } catch (const ArchiveError& error) {
      throw Damaged{fmt::format("cannot be unpacked ({})", error.what())};
    }
  };
  ArchiveReader reader = blaming_it([&] { return ArchiveReader(file); });
  while (const std::optional<ArchiveMember> member = blaming_it([&] { return reader.next(); })) {
    throw_if_interrupted();
    // Windows writes names in its console's code page, and some tools with its own separator.
    Entry entry{replace_all(decode_text(member->name, kZipCodePage), "\\", "/"),
                member->is_folder ? Entry::Kind::Folder
                : member->is_file ? Entry::Kind::File
                                  : Entry::Kind::Link,
                member->size};
    entry.save = [&](const fs::path& copy, uint64_t most) {
      const std::optional<uint64_t> size = blaming_it([&] { return reader.save(copy, most); });
      if (!size) throw too_large(most);
      return *size;
    };
    visit(entry);
  }
}

bool is_archive_name(const std::string& path) {
  constexpr std::array kEndings{".zip", ".tar", ".gz", ".tgz", ".bz2",
                                ".xz",  ".zst", ".7z", ".rar"};
  const std::string name = lower_case(path);
  return std::any_of(kEndings.begin(), kEndings.end(),
                     [&](const char* ending) { return ends_with(name, ending); });
}

bool is_system_file(const std::string& path) {
  const std::vector<std::string> parts = split(lower_case(path), '/');
  return std::any_of(parts.begin(), parts.end(), [](const std::string& part) {
    return (starts_with(part, ".") && part != "." && part != "..") || part == "__macosx" ||
           part == "thumbs.db" || part == "desktop.ini" || part == "node_modules" ||
           part == "cmakefiles";
  });
}

std::string safe_path(const std::string& path) {
  if (starts_with(path, "/") || path.find('\0') != std::string::npos) return "";
  std::vector<std::string> kept;
  for (const std::string& part : split(path, '/')) {
    if (part == "..") return "";
    if (!part.empty() && part != ".") kept.push_back(part);
  }
  return join(kept, "/");
}

}  // namespace warplab
