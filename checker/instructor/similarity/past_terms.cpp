#include "instructor/similarity/past_terms.hpp"

#include <set>
#include <string>
#include <utility>

#include "instructor/intake/choice.hpp"
#include "instructor/intake/student_files.hpp"
#include "judge/compile/lab_loader.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {
namespace {

using PastSubmissions = std::vector<SubmissionToCompare>;

bool is_grading_folder(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "results.json", unreadable) &&
         fs::exists(folder / "work/plan.json", unreadable);
}

// The folder itself, or else those directly inside it.
std::set<fs::path> grading_folders_at(const fs::path& path) {
  if (is_grading_folder(path)) return {path};
  std::set<fs::path> folders;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, no_folder)) {
    if (is_grading_folder(entry)) folders.insert(entry);
  }
  return folders;
}

// Adds nothing from a grading of another lab.
void add_grading(const std::string& lab, const fs::path& folder, PastSubmissions& found) {
  try {
    const Json results = Json::parse(read_file(folder / "results.json"));
    if (results.at("lab") != lab) return;
    for (const Json& student : results.at("submissions")) {
      if (!student.at("source").is_string()) continue;
      // "work/sources/KEY/kernel.cu". The student's headers are below KEY too.
      const fs::path kernel = student.at("source").get<std::string>();
      const fs::path below = kernel.lexically_normal().lexically_relative("work/sources");
      if (below.empty() || *below.begin() == "..") continue;
      const fs::path sources = folder / "work/sources" / *below.begin();
      if (fs::exists(sources)) found.push_back({student.at("id"), student.at("name"), sources});
    }
  } catch (const Json::exception&) {
    throw Error("{} is damaged", display_path(folder / "results.json"));
  }
}

// Where it is unclear which file is the kernel, all of the student's files are compared.
PastSubmissions read_past_download(const Lab& lab, const fs::path& path, const fs::path& scratch) {
  const TemporaryFolder spool;
  PastSubmissions found;
  for (const Submission& submission : read_download(path, spool.path()).submissions) {
    const fs::path folder = scratch / std::to_string(found.size());
    Choice choice = choose_kernel(lab, submission);
    if (!choice.problem.empty()) {
      const StudentFiles files(lab, submission);
      for (const StudentFile& file : files.all()) {
        if (!file.is_course_header) choice.files[file.name] += file.text;
      }
    }
    for (const auto& [name, text] : choice.files) write_file(folder / name, text);
    if (!choice.files.empty()) found.push_back({submission.id, submission.name, folder});
  }
  return found;
}

}  // namespace

PastSubmissions read_past_terms(const std::string& lab, const std::vector<fs::path>& past,
                                const fs::path& scratch) {
  PastSubmissions all;
  std::set<fs::path> read;
  std::multiset<std::string> names;
  for (const fs::path& given : past) {
    const fs::path path = (fs::weakly_canonical(fs::absolute(given)) / "").parent_path();
    if (!read.insert(path).second) continue;
    PastSubmissions found;
    const std::set<fs::path> gradings = grading_folders_at(path);
    for (const fs::path& folder : gradings) add_grading(lab, folder, found);
    if (gradings.empty())
      found = read_past_download(find_lab(lab), given, scratch / std::to_string(read.size()));
    if (found.empty()) throw Error("--past {} has no submissions for {}", given.string(), lab);

    std::string name = path.filename();
    names.insert(name);
    if (const size_t count = names.count(name); count > 1) name += fmt::format(" ({})", count);
    for (SubmissionToCompare& submission : found) {
      if (submission.name == submission.id) submission.name.clear();
      submission.id = fmt::format("past:{}/{}", name, submission.id);
      all.push_back(std::move(submission));
    }
  }
  return all;
}

void require_readable_past(const std::string& lab, const std::vector<fs::path>& past) {
  const TemporaryFolder scratch;
  read_past_terms(lab, past, scratch.path());
}

}  // namespace warplab
