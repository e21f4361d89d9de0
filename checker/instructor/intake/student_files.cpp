#include "instructor/intake/student_files.hpp"

#include <algorithm>

#include "instructor/intake/entries.hpp"
#include "model/lab/catalog.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostFiles = 200;  // that one kernel may include
constexpr size_t kLongestPart = 100;
constexpr size_t kLongestPath = 1000;

std::vector<std::string> includes_in(const std::string& text) {
  std::vector<std::string> names;
  for (const std::string& whole : split(text, '\n')) {
    const std::string_view line = trim(whole);
    if (!starts_with(line, "#") || !starts_with(trim(line.substr(1)), "include")) continue;
    const size_t start = line.find_first_of("\"<") + 1;
    const size_t end = line.find_first_of("\">", start);
    if (start > 0 && end != std::string::npos) names.emplace_back(line.substr(start, end - start));
  }
  return names;
}

// A name that the compiler's own scripts cannot mistake for anything else.
std::string safe_file_name(std::string name) {
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && c != '-') c = '_';
  }
  return name.substr(0, kLongestPart);
}

// Browsers, Moodle and Blackboard rename a second "util.h" to "util (1).h" or "util(1).h".
std::string without_copy_number(const std::string& name) {
  const size_t open = name.rfind('(');
  const size_t close = name.find_first_not_of("0123456789", open + 1);
  if (open == std::string::npos || close == std::string::npos || name.compare(close, 2, ").") != 0)
    return name;
  return std::string(trim(name.substr(0, open))) + name.substr(close + 1);
}

bool can_be_written(const std::string& place, const Layout& layout) {
  const std::vector<std::string> parts = split(place, '/');
  const auto too_long = [](const std::string& part) { return part.size() > kLongestPart; };
  const auto clashes = [&](const auto& other) {
    return starts_with(place + "/", other.first + "/") || starts_with(other.first, place + "/");
  };
  return !place.empty() && place.size() <= kLongestPath && layout.files.size() < kMostFiles &&
         std::none_of(parts.begin(), parts.end(), too_long) &&
         std::none_of(layout.files.begin(), layout.files.end(), clashes);
}

}  // namespace

StudentFiles::StudentFiles(const Lab& lab, const Submission& submission)
    : platform_(submission.platform) {
  std::set<std::string> ours;
  for (const fs::path& header : lab_headers(lab)) ours.insert(header.filename());

  std::map<std::string, std::string> latest;
  const auto key_of = [&](const SubmittedFile& file) {
    // Canvas renames only what was uploaded, and not what is inside it.
    const size_t slash = std::min(file.path.find('/'), file.path.size());
    return name_of(file.path.substr(0, slash)) + file.path.substr(slash);
  };
  for (const SubmittedFile& file : submission.files)
    latest[key_of(file)] = std::max(latest[key_of(file)], file.attempt);
  for (const SubmittedFile& file : submission.files) {
    if (file.copy.empty() || file.attempt != latest[key_of(file)]) continue;
    const std::string name = name_of(file.path);
    files_.push_back({&file, name, decode_text(read_file(file.copy)), ours.count(name) > 0});
  }
}

std::string StudentFiles::name_of(const std::string& path) const {
  const bool renamed = platform_ == Platform::Canvas && !contains(path, "/");
  return plain_file_name(renamed ? without_resubmission_mark(path) : path);
}

// Of those with the name, the one at the very path, else the latest, else the nearest.
const StudentFile* StudentFiles::find(const StudentFile& from, const std::string& wanted) const {
  const std::string& origin = from.handed->path;
  const std::string exact = (fs::path(origin).parent_path() / wanted).lexically_normal();
  const auto rank = [&](const StudentFile& file) {
    const std::string& path = file.handed->path;
    return std::tuple(
        path == exact, file.handed->attempt, file.name == plain_file_name(wanted),
        ends_with(lower_case(path), lower_case(wanted)),
        std::mismatch(path.begin(), path.end(), origin.begin(), origin.end()).first - path.begin());
  };
  const std::string name = plain_file_name(wanted);
  const std::string uploaded = name_of(name);
  const StudentFile* best = nullptr;
  for (const StudentFile& file : files_) {
    const bool has_name =
        file.name == name || file.name == uploaded || without_copy_number(file.name) == name;
    if (file.is_course_header || !has_name) continue;
    if (best == nullptr || rank(file) > rank(*best)) best = &file;
  }
  return best;
}

void StudentFiles::add(const StudentFile& file, const fs::path& place, Layout& layout) const {
  layout.files[place] = file.text;
  for (const std::string& wanted : includes_in(file.text)) {
    const StudentFile* header = find(file, wanted);
    const std::string where = safe_path((place.parent_path() / wanted).lexically_normal());
    if (header == nullptr || header == &file || !can_be_written(where, layout)) continue;
    if (std::count(layout.included.begin(), layout.included.end(), header) == 0) {
      layout.included.push_back(header);
      layout.whole_text += header->text + "\n";
    }
    add(*header, where, layout);
  }
}

Layout StudentFiles::lay_out(const StudentFile& main) const {
  // As deep as its includes climb, so that "../include/x.h" has somewhere to lead.
  fs::path folder;
  for (const std::string& wanted : includes_in(main.text)) {
    fs::path deeper;
    for (size_t at = 0; at < 12 && wanted.compare(at, 3, "../") == 0; at += 3) deeper /= "src";
    if (find(main, wanted) != nullptr) folder = std::max(folder, deeper);
  }
  Layout layout;
  layout.main = folder / (safe_file_name(fs::path(main.name).stem()) + ".cu");
  add(main, layout.main, layout);
  layout.whole_text += main.text;
  return layout;
}

}  // namespace warplab
