#include "instructor/archive/archive.hpp"

#include "support/error.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <cstring>
#include <fstream>
#include <set>

namespace warplab {
namespace {

// libarchive converts names to the locale's encoding, and drops those that do not fit.
class Utf8Names {
 public:
  Utf8Names() {
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(kUtf8);
  }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  locale_t before_;
};

la_ssize_t checked(archive* handle, la_ssize_t status) {
  if (status >= ARCHIVE_OK) return status;
  const char* why = archive_error_string(handle);
  throw ArchiveError(why != nullptr ? why : "it is damaged");
}

void require_written(archive* handle, const fs::path& zip, la_ssize_t status) {
  if (status < ARCHIVE_WARN)
    throw Error("cannot write {}: {}", zip.string(), std::strerror(archive_errno(handle)));
}

}  // namespace

ArchiveReader::ArchiveReader(const fs::path& file)
    : archive_(archive_read_new(), archive_read_free) {
  const Utf8Names names;
  // Not every format and filter: some of them run other programs, or read the files that they name.
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd})
    support(archive_.get());
  checked(archive_.get(), archive_read_open_filename(archive_.get(), file.c_str(), 1 << 16));
}

std::optional<ArchiveMember> ArchiveReader::next() {
  const Utf8Names names;
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status != ARCHIVE_WARN) checked(archive_.get(), status);
  const char* name = archive_entry_pathname(entry);
  if (name == nullptr) throw ArchiveError("a name in it cannot be read");
  const auto type = archive_entry_filetype(entry);
  return ArchiveMember{name, type == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
                       type == AE_IFDIR,
                       static_cast<uint64_t>(std::max<la_int64_t>(0, archive_entry_size(entry)))};
}

std::optional<uint64_t> ArchiveReader::save(const fs::path& copy, uint64_t most) {
  std::ofstream file(copy, std::ios::binary);
  std::array<char, 65536> chunk{};
  uint64_t size = 0;
  // A wrong checksum comes as a mere warning, so here those count too.
  while (const la_ssize_t count = checked(
             archive_.get(), archive_read_data(archive_.get(), chunk.data(), chunk.size()))) {
    size += count;
    if (size > most) return std::nullopt;
    file.write(chunk.data(), count);
  }
  if (!file.flush()) throw Error("cannot write {}: {}", copy.string(), std::strerror(errno));
  return size;
}

ZipWriter::ZipWriter(const fs::path& zip)
    : zip_(zip),
      drafts_(fs::absolute(zip).parent_path()),
      archive_(archive_write_new(), archive_write_free) {
  const Utf8Names names;
  archive_write_set_format_zip(archive_.get());
  archive_write_set_bytes_in_last_block(archive_.get(), 1);
  require_written(archive_.get(), zip_,
                  archive_write_open_filename(archive_.get(), (drafts_.path() / "zip").c_str()));
}

void ZipWriter::add(const std::string& name, const std::string& content, int permissions) {
  const Utf8Names names;
  const std::shared_ptr<archive_entry> entry(archive_entry_new(), archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | permissions);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
  archive_entry_set_mtime(entry.get(), 946'684'800, 0);  // in the past in every time zone
  require_written(archive_.get(), zip_, archive_write_header(archive_.get(), entry.get()));
  require_written(archive_.get(), zip_,
                  archive_write_data(archive_.get(), content.data(), content.size()));
}

void ZipWriter::finish() {
  require_written(archive_.get(), zip_, archive_write_close(archive_.get()));
  fs::rename(drafts_.path() / "zip", zip_);
}

void write_zip(const fs::path& zip, const fs::path& folder) {
  const std::set<fs::path> paths(fs::recursive_directory_iterator(folder), {});
  ZipWriter writer(zip);
  for (const fs::path& path : paths) {
    if (fs::is_regular_file(path))
      writer.add(path.lexically_relative(folder), read_file(path),
                 static_cast<int>(fs::status(path).permissions()));
  }
  writer.finish();
}

}  // namespace warplab
