// Reads and writes archives, through libarchive.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/files.hpp"

struct archive;

namespace warplab {

// The archive's fault, in libarchive's words.
class ArchiveError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ArchiveMember {
  std::string name;  // UTF-8 if the archive says what its names are in, and otherwise its bytes
  bool is_file = false;
  bool is_folder = false;
  uint64_t size = 0;
};

class ArchiveReader {
 public:
  explicit ArchiveReader(const fs::path& file);

  std::optional<ArchiveMember> next();
  // Writes that member's content and gives its size, or none if it is over `most`.
  std::optional<uint64_t> save(const fs::path& copy, uint64_t most);

 private:
  std::shared_ptr<archive> archive_;
};

// Writes a zip one file at a time. The same files always give the same bytes.
class ZipWriter {
 public:
  explicit ZipWriter(const fs::path& zip);

  void add(const std::string& name, const std::string& content, int permissions = 0644);
  // Until this is called, any earlier file of that name stays as it is.
  void finish();

 private:
  fs::path zip_;
  TemporaryFolder drafts_;
  std::shared_ptr<archive> archive_;
};

// All the files below the folder, with their permissions.
void write_zip(const fs::path& zip, const fs::path& folder);

}  // namespace warplab
