// What the instructor downloaded, sorted by student.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "instructor/intake/owners.hpp"
#include "support/files.hpp"

namespace warplab {

// For each student. docs/platforms.md states them.
namespace intake_limits {
constexpr uint64_t kSourceBytes = 4 << 20;
constexpr uint64_t kAllSourceBytes = 64 << 20;
constexpr uint64_t kArchiveBytes = 512 << 20;
constexpr uint64_t kUnpackedBytes = uint64_t{4} << 30U;
constexpr size_t kEntries = 20'000;
constexpr int kNesting = 3;
}  // namespace intake_limits

// A file that may be source code.
struct SubmittedFile {
  std::string path;  // as the student had it. An archive's files lie under its name
  std::string attempt;
  bool late = false;
  fs::path copy;        // empty if it could not be read
  std::string trouble;  // then this says why
};

struct Submission {
  Platform platform = Platform::Plain;
  std::string id;
  std::string name;
  std::vector<SubmittedFile> files;
  std::vector<std::string> other_files;         // the first few
  std::map<std::string, std::string> prefixes;  // Owner::prefix, by attempt
};

struct Download {
  std::vector<Submission> submissions;  // in order of id
  std::vector<std::string> strays;      // files that are no student's
};

// From a folder or an archive. Copies go to `spool`. Throws Error if the whole cannot be read.
Download read_download(const fs::path& path, const fs::path& spool, const fs::path& skipped = {});

// In lower case, and without a ".txt" that was added after another extension.
std::string plain_file_name(const std::string& path);

}  // namespace warplab
