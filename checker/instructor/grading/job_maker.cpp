#include "instructor/grading/job_maker.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "judge/compile/lab_loader.hpp"
#include "judge/compile/tokens.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

// The instructor's choices that could change what a check finds.
std::string settings_of(const Job& job) {
  const CheckSettings& settings = job.settings;
  std::string text = fmt::format("{} {} {} {} {} {} {} {}\n", job.lab, settings.seed,
                                 settings.rounds, settings.memory_mb, settings.disk_mb,
                                 job.measured, settings.thorough, settings.every_case);
  for (const Shape size : settings.sizes) text += size.name() + "\n";
  return text;
}

// All but the submission itself that could change what a check finds.
std::string conditions_of(const Lab& lab, const Job& job) {
  std::string text = settings_of(job) + toolchain().runtime.filename().string();
  std::vector<fs::path> files = lab_headers(lab);
  files.insert(files.end(),
               {starter_file(lab), reference_file(lab), tools_folder() / "warplab-instructor",
                tools_folder() / "warplab-runner", tools_folder() / "simulator/libcudart.so"});
  for (const fs::path& file : files)
    text += fs::exists(file) ? content_hash(read_file(file)) : "none";
  return text + lab_identity(lab);
}

std::string job_key(std::string conditions, const PlannedSubmission& submission,
                    const std::map<std::string, std::string>& files) {
  conditions += content_hash(submission.id) + content_hash(submission.main);
  for (const auto& [name, text] : files) conditions += content_hash(name) + content_hash(text);
  return content_hash(conditions);
}

std::string without_includes(const std::string& text) {
  std::string code;
  for (const std::string& line : split(text, '\n')) {
    if (!starts_with(trim(line), "#include")) code += line + "\n";
  }
  return code;
}

// For two texts with one fingerprint. That ignores names altogether, and swapping x with y in one
// index can be a whole lab's fix.
bool is_renamed_copy(const std::string& copy, const std::string& original) {
  const std::string copy_code = without_includes(copy);
  const std::string original_code = without_includes(original);
  const std::vector<std::string_view> a = tokens_of(copy_code);
  const std::vector<std::string_view> b = tokens_of(original_code);
  std::map<std::string_view, std::string_view> forward;
  std::map<std::string_view, std::string_view> backward;
  for (size_t i = 0; i < a.size() && a.size() == b.size(); ++i) {
    if (i > 0 && a[i - 1] == ".") {
      if (a[i] != b[i]) return false;
    } else if (forward.emplace(a[i], b[i]).first->second != b[i] ||
               backward.emplace(b[i], a[i]).first->second != a[i]) {
      return false;
    }
  }
  return a.size() == b.size();
}

}  // namespace

JobMaker::JobMaker(const Lab& lab, const Store& store, Job job)
    : store_(store),
      job_(std::move(job)),
      conditions_(conditions_of(lab, job_)),
      starter_(read_file(starter_file(lab))),
      published_{{fingerprint_of(starter_), kTheStarter}} {
  std::vector<fs::path> files = step_files(lab);
  for (const fs::path& file : other_solutions(lab)) files.push_back(file);
  if (fs::exists(reference_file(lab))) files.push_back(reference_file(lab));
  for (const fs::path& file : files)
    published_.emplace(fingerprint_of(read_file(file)), file.lexically_relative(course_folder()));
}

void JobMaker::add_sources(const Choice& choice, PlannedSubmission& submission) const {
  submission.main = choice.main;
  submission.key = job_key(conditions_, submission, choice.files);
  submission.fingerprint = fingerprint_of(choice.whole_text);
  if (const auto same = published_.find(submission.fingerprint); same != published_.end())
    submission.equals = same->second;
  submission.is_starter =
      submission.equals == kTheStarter && is_renamed_copy(choice.whole_text, starter_);
  store_.save_sources(submission.key, choice.files);
}

void JobMaker::carry_over(PlannedSubmission& submission) const {
  if (submission.key.empty()) return;
  const std::map<std::string, std::string> files = store_.load_sources(submission.key);
  const auto kernel = files.find(submission.main);
  if (kernel == files.end()) return;
  submission.is_starter |=
      submission.equals == kTheStarter && is_renamed_copy(kernel->second, starter_);
  const std::optional<Job> earlier = store_.find_job(submission.key);
  if (earlier && settings_of(*earlier) == settings_of(job_) && store_.is_done(submission.key))
    return;
  submission.key = job_key(conditions_, submission, files);
  store_.save_sources(submission.key, files);
}

void JobMaker::save_job(const PlannedSubmission& submission) const {
  Job job = job_;
  job.main = submission.main;
  store_.forget_record(submission.key);
  store_.save(submission.key, job);
}

}  // namespace warplab
