#include "instructor/intake/download.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <optional>
#include "instructor/intake/entries.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using namespace intake_limits;

std::string extension_of(const std::string& path) {
  return fs::path(without_resubmission_mark(plain_file_name(path))).extension();
}

bool may_be_source(const std::string& path) {
  static const std::set<std::string> kExtensions{"",     ".cu",  ".cuh", ".cuda", ".c",
                                                 ".cc",  ".cpp", ".cxx", ".h",    ".hh",
                                                 ".hpp", ".hxx", ".inc", ".inl",  ".txt"};
  return kExtensions.count(extension_of(path)) > 0;
}

// One student's files, as they arrive.
class SubmissionBuilder {
 public:
  SubmissionBuilder(const Owner& owner, fs::path spool)
      : submission_{owner.platform, owner.id, owner.name}, spool_(std::move(spool)) {}

  void add(const Owner& owner, const Entry& entry) {
    const std::string extension = extension_of(owner.file);
    if (!owner.prefix.empty()) submission_.prefixes[owner.attempt] = owner.prefix;
    is_student_ |=
        !owner.loose || extension == ".cu" || extension == ".cpp" || is_archive_name(owner.file);
    if (entry.kind == Entry::Kind::Unreadable || !owner.file.empty())
      take(owner, owner.file.empty() ? owner.id : owner.file, entry, 0);
  }

  bool is_student() const { return is_student_; }
  Submission& submission() { return submission_; }

 private:
  void take(const Owner& owner, const std::string& path, const Entry& entry, int depth) {
    if (over_limit_ || entry.kind == Entry::Kind::Folder) return;
    SubmittedFile file{path, owner.attempt, owner.late};
    try {
      if (entry.kind == Entry::Kind::Unreadable) throw Damaged{"cannot be read: permission denied"};
      const bool is_archive = is_archive_name(path);
      if (!is_archive && !may_be_source(path)) {
        constexpr size_t kNamesKept = 5;
        if (submission_.other_files.size() < kNamesKept) submission_.other_files.push_back(path);
        return;
      }
      if (entry.kind == Entry::Kind::Link) throw Damaged{"is a link, and links are not followed"};
      fs::create_directories(spool_);
      const fs::path copy = spool_ / std::to_string(copies_++);
      if (is_archive) {
        unpack(owner, path, entry, copy, depth);
        return;
      }
      spend(source_bytes_, entry.save(copy, kSourceBytes), kAllSourceBytes,
            fmt::format("{} MB of source code", kAllSourceBytes >> 20U));
      file.copy = copy;
    } catch (const Damaged& damaged) {
      file.trouble = damaged.why;
    }
    submission_.files.push_back(file);
  }

  void unpack(const Owner& owner, const std::string& path, const Entry& entry, const fs::path& copy,
              int depth) {
    if (depth == kNesting) throw Damaged{fmt::format("lies inside {} other archives", kNesting)};
    const auto unpacked = [&](uint64_t bytes) {
      spend(unpacked_bytes_, bytes, kUnpackedBytes,
            fmt::format("{} GB unpacked", kUnpackedBytes >> 30U));
    };
    const size_t before = submission_.files.size();
    try {
      unpacked(entry.save(copy, kArchiveBytes));
      walk_archive(copy, [&](const Entry& inner) {
        spend(entries_, 1, kEntries, fmt::format("{} files", kEntries));
        unpacked(inner.size);
        const std::string name = safe_path(inner.path);
        if (!name.empty() && !is_system_file(name))
          take(owner, path + "/" + name, inner, depth + 1);
        if (over_limit_) throw Damaged{*over_limit_};
      });
    } catch (const Damaged&) {
      submission_.files.resize(before);  // half an archive may lack the file that is meant
      fs::remove(copy);
      throw;
    }
    fs::remove(copy);
  }

  void spend(uint64_t& spent, uint64_t more, uint64_t most, const std::string& limit) {
    spent += std::min(more, most + 1);
    if (spent <= most) return;
    over_limit_ = "takes the submission past the limit of " + limit;
    throw Damaged{*over_limit_};
  }

  Submission submission_;
  fs::path spool_;
  bool is_student_ = false;
  size_t copies_ = 0;
  uint64_t entries_ = 0;
  uint64_t source_bytes_ = 0;
  uint64_t unpacked_bytes_ = 0;
  std::optional<std::string> over_limit_;
};

using Walk = std::function<void(const Visit&)>;

// With "/" after a folder, and "" for a path that could lead outside.
std::string name_of(const Entry& entry) {
  const std::string path = safe_path(entry.path);
  const bool folder = entry.kind == Entry::Kind::Folder ||
                      (entry.kind == Entry::Kind::Unreadable && !contains(path, "."));
  return path.empty() || !folder ? path : path + "/";
}

Owners find_owners(const Walk& walk, bool from_archive, const fs::path& spool) {
  std::vector<std::string> paths;
  std::vector<std::pair<std::string, std::string>> receipts;
  walk([&](const Entry& entry) {
    const std::string path = name_of(entry);
    if (path.empty() || is_system_file(path)) return;
    paths.push_back(path);
    if (entry.kind != Entry::Kind::File || !Owners::is_receipt(path)) return;
    try {
      entry.save(spool / "receipt", kSourceBytes);
      receipts.emplace_back(path, decode_text(read_file(spool / "receipt")).substr(0, 1000));
    } catch (const Damaged&) {
      return;  // the names alone will nearly always do
    }
  });
  Owners owners(paths, from_archive);
  for (const auto& [path, text] : receipts) owners.read_receipt(path, text);
  return owners;
}

Download sort_out(const Walk& walk, const Owners& owners, const fs::path& spool) {
  Download download;
  std::map<std::string, SubmissionBuilder> builders;
  std::multimap<std::string, std::string> loose;
  walk([&](const Entry& entry) {
    const std::string path = name_of(entry);
    if (is_system_file(entry.path)) return;
    const Owner owner = owners.of(path);
    if (owner.id.empty()) {
      if (entry.kind != Entry::Kind::Folder) download.strays.push_back(entry.path);
      return;
    }
    if (owner.loose) loose.emplace(owner.id, path);
    builders.try_emplace(owner.id, owner, spool / std::to_string(builders.size()))
        .first->second.add(owner, entry);
  });
  for (auto& [id, builder] : builders) {
    if (builder.is_student()) download.submissions.push_back(std::move(builder.submission()));
  }
  for (const auto& [id, path] : loose) {
    if (!builders.at(id).is_student()) download.strays.push_back(path);
  }
  return download;
}

}  // namespace

std::string plain_file_name(const std::string& path) {
  const std::string name = lower_case(path.substr(path.rfind('/') + 1));
  const fs::path stem = fs::path(name).stem();
  return ends_with(name, ".txt") && stem.has_extension() ? stem.string() : name;
}

Download read_download(const fs::path& path, const fs::path& spool, const fs::path& skipped) {
  if (!fs::exists(path)) throw Error("there is no file or folder {}", path.string());
  const bool from_archive = !fs::is_directory(path);
  const Walk walk = [&](const Visit& visit) {
    from_archive ? walk_archive(path, visit) : walk_folder(path, skipped, visit);
  };
  try {
    return sort_out(walk, find_owners(walk, from_archive, spool), spool);
  } catch (const Damaged& damaged) {
    throw Error("{} {}. Give the platform's whole download, or a folder", path.string(),
                damaged.why);
  }
}

}  // namespace warplab
