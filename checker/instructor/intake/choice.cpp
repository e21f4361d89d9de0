#include "instructor/intake/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <array>
#include "instructor/intake/entries.hpp"
#include "instructor/intake/student_files.hpp"
#include "judge/compile/tokens.hpp"
#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

struct Candidate {
  const StudentFile* file;
  Layout layout;

  const std::string& path() const { return file->handed->path; }
  const std::string& attempt() const { return file->handed->attempt; }
  bool is_cuda() const { return ends_with(file->name, ".cu"); }
  bool lies_in(const std::string& folder) const {
    return contains("/" + lower_case(path()), "/" + folder + "/");
  }
};

// Keeps those that pass, unless none does.
template <class Test>
void prefer(std::vector<Candidate>& candidates, Test test) {
  if (std::none_of(candidates.begin(), candidates.end(), test)) return;
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), std::not_fn(test)),
                   candidates.end());
}

void keep_latest(std::vector<Candidate>& candidates) {
  std::string latest;
  for (const Candidate& one : candidates) latest = std::max(latest, one.attempt());
  prefer(candidates, [&](const Candidate& one) { return one.attempt() == latest; });
}

bool defines_launch(const std::string& text) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  constexpr std::array<std::string_view, 3> kWanted{"void", "launch", "("};
  return std::search(tokens.begin(), tokens.end(), kWanted.begin(), kWanted.end()) != tokens.end();
}

// Every CUDA file, and any other that has the lab's function, but for those that another includes.
std::vector<Candidate> candidates_in(const StudentFiles& files) {
  std::vector<Candidate> all;
  std::set<const StudentFile*> included;
  for (const StudentFile& file : files.all()) {
    const bool is_cuda = ends_with(file.name, ".cu");
    if (!is_cuda && (file.is_course_header || !defines_launch(file.text))) continue;
    all.push_back({&file, files.lay_out(file)});
    included.insert(all.back().layout.included.begin(), all.back().layout.included.end());
  }
  prefer(all, [&](const Candidate& one) { return included.count(one.file) == 0; });
  return all;
}

std::string list_of(const std::vector<std::string>& names) {
  constexpr size_t kMost = 6;
  if (names.size() <= kMost) return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + kMost}, ", "),
                     names.size() - kMost);
}

std::string list_of(const std::vector<Candidate>& candidates, const StudentFile* but = nullptr) {
  std::vector<std::string> names;
  for (const Candidate& one : candidates) {
    if (one.file != but) names.push_back(one.path());
  }
  return list_of(names);
}

// Those that might be meant, going by where they are and what they hold.
void keep_plausible(std::vector<Candidate>& candidates, const Lab& lab, Platform platform) {
  // Each of Blackboard's attempts is whole, and Canvas numbers each file.
  if (platform == Platform::Blackboard) keep_latest(candidates);
  prefer(candidates, [](const Candidate& one) { return !one.lies_in("solutions"); });
  prefer(candidates, [&](const Candidate& one) { return one.lies_in(lab.name); });
  prefer(candidates, [](const Candidate& one) {
    return one.file->name != "starter.cu" && !contains(one.file->name, ".backup-");
  });
}

void keep_likeliest(std::vector<Candidate>& candidates, const Lab& lab) {
  const std::string starter = fingerprint_of(read_file(starter_file(lab)));
  prefer(candidates, [](const Candidate& one) { return one.file->name == "kernel.cu"; });
  prefer(candidates, [](const Candidate& one) { return defines_launch(one.layout.whole_text); });
  prefer(candidates,
         [&](const Candidate& one) { return fingerprint_of(one.layout.whole_text) != starter; });
  prefer(candidates, [](const Candidate& one) { return one.is_cuda(); });
  const Candidate first = candidates[0];
  const auto all = [&](auto test) {
    return std::all_of(candidates.begin(), candidates.end(), test);
  };
  if (all([&](const Candidate& one) { return one.file->name == first.file->name; }))
    keep_latest(candidates);
  const std::string text = candidates[0].layout.whole_text;
  if (all([&](const Candidate& one) { return one.layout.whole_text == text; }))
    candidates.resize(1);
}

}  // namespace

Choice choose_kernel(const Lab& lab, const Submission& submission) {
  const StudentFiles files(lab, submission);
  std::vector<Candidate> candidates = candidates_in(files);
  keep_plausible(candidates, lab, submission.platform);
  const std::vector<Candidate> plausible = candidates;
  if (!candidates.empty()) keep_likeliest(candidates, lab);
  if (candidates.size() > 1) {
    return {fmt::format("Cannot tell which file is meant: {}. Only one may be called kernel.cu.",
                        list_of(candidates))};
  }

  Choice choice;
  std::vector<std::string> names = submission.other_files;
  for (const SubmittedFile& file : submission.files) {
    names.push_back(file.path);
    if (file.trouble.empty()) continue;
    const std::string sentence = fmt::format("{} {}.", file.path, file.trouble);
    const bool may_be_meant =
        contains(plain_file_name(file.path), ".cu") || is_archive_name(file.path);
    const bool replaced =
        !candidates.empty() &&
        (candidates[0].attempt() > file.attempt ||
         (candidates[0].attempt() == file.attempt && candidates[0].file->name == "kernel.cu"));
    if (may_be_meant && !replaced) return {sentence};
    if (may_be_meant) choice.notes.push_back(sentence);
  }
  if (candidates.empty()) {
    return {names.empty() ? "No file was handed in."
                          : fmt::format("There is no CUDA file among {}.", list_of(names))};
  }

  Candidate& chosen = candidates[0];
  if (plausible.size() > 1) {
    choice.notes.push_back(
        fmt::format("{} was graded, and not {}.", chosen.path(), list_of(plausible, chosen.file)));
  }
  const auto later = [&](const SubmittedFile& file) { return file.attempt > chosen.attempt(); };
  if (submission.platform == Platform::Blackboard &&
      std::any_of(submission.files.begin(), submission.files.end(), later))
    choice.notes.emplace_back("A later attempt has no kernel, so an earlier one was graded.");
  choice.submitted_file = chosen.path();
  choice.attempt = chosen.attempt();
  choice.late = chosen.file->handed->late;
  for (const StudentFile* header : chosen.layout.included) choice.late |= header->handed->late;
  choice.files = std::move(chosen.layout.files);
  choice.main = chosen.layout.main;
  choice.whole_text = std::move(chosen.layout.whole_text);
  return choice;
}

}  // namespace warplab
