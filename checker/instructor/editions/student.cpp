#include "instructor/editions/student.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "course/student/course_files.hpp"
#include "course/student/edition.hpp"
#include "instructor/editions/student_pages.hpp"
#include "judge/check/baseline_estimates.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/module.hpp"
#include "model/lab/catalog.hpp"
#include "model/lab/compiled_reference.hpp"
#include "report/text/edition_text.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The tests, the benchmarks and the recorded times all name or quote the solutions. The page on
// similarity says what a copy would need to change.
bool is_only_for_instructors(const fs::path& file) {
  const std::vector<std::string> starts{"checker/tests/", "checker/benchmarks/", "docs/h100-",
                                        "docs/similarity.md", "docs/testing.md"};
  const bool is_stray_kernel = starts_with(file.string(), "labs/") && file.extension() == ".cu" &&
                               file.filename() != "starter.cu";
  return is_stray_kernel ||
         std::any_of(starts.begin(), starts.end(),
                     [&](const std::string& start) { return starts_with(file.string(), start); });
}

bool mentions(const std::string& text, const fs::path& file) {
  const std::string name = file.filename();
  for (size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at) {
    const char before = at == 0 ? ' ' : text[at - 1];
    if (std::isalnum(static_cast<unsigned char>(before)) == 0 && before != '-' && before != '_')
      return true;
  }
  return false;
}

// Chooses the files of labs/, docs/, slides/ and common/, and rewrites the pages among them.
class LessonFiles {
 public:
  explicit LessonFiles(const std::vector<std::string>& labs) : pages_(labs) {
    for (const std::string& lab : pages_.unreleased()) {
      for (const fs::path& file :
           course_files(course_folder(), {"labs/" + lab, "solutions/" + lab}))
        unreleased_text_ += read_file(course_folder() / file);
    }
    for (const fs::path& file :
         course_files(course_folder(), {"README.md", "common", "docs", "labs", "slides"}))
      consider(file);
    while (add_a_mentioned_file()) {
    }
  }

  // The contents, by path within the course.
  const std::map<fs::path, std::string>& chosen() const { return chosen_; }

 private:
  void consider(const fs::path& file) {
    const auto is_its_lab = [&](const std::string& lab) {
      return starts_with(file.string(), "labs/" + lab + "/");
    };
    if (is_only_for_instructors(file) ||
        std::any_of(pages_.unreleased().begin(), pages_.unreleased().end(), is_its_lab))
      return;
    const std::string bytes = read_file(course_folder() / file);
    if (file.extension() != ".md") {
      (may_give_away_answer(file, bytes) ? doubtful_ : chosen_)[file] = bytes;
    } else if (const std::optional<std::string> page = pages_.rewrite(file, decode_text(bytes))) {
      chosen_[file] = *page;
    }
  }

  // Such a file is chosen only if a chosen one mentions it. It may be the figure of a slide that
  // was cut, a helper for a later lab, or a report or header that the instructor left beside a
  // starter.
  bool may_give_away_answer(const fs::path& file, const std::string& bytes) const {
    static const std::set<fs::path> kPartsOfLab{"checker.cpp", "driver.cpp", "problem.hpp",
                                                "starter.cu"};
    const fs::path top = *file.begin();
    if (top == "slides") return file.extension() != ".css";
    if (top == "common") return file.extension() == ".cuh" && mentions(unreleased_text_, file);
    return kPartsOfLab.count(file.filename()) == 0 &&
           (file.extension() == ".html" || pages_.quotes_solution(bytes));
  }

  bool add_a_mentioned_file() {
    for (const auto& doubt : doubtful_) {
      const auto mentions_it = [&](const auto& file) { return mentions(file.second, doubt.first); };
      if (std::none_of(chosen_.begin(), chosen_.end(), mentions_it)) continue;
      chosen_.insert(doubtful_.extract(doubt.first));
      return true;
    }
    return false;
  }

  StudentPages pages_;
  std::string unreleased_text_;
  std::map<fs::path, std::string> chosen_;
  std::map<fs::path, std::string> doubtful_;
};

void write_compiled_reference(const fs::path& folder, const Lab& lab) {
  const auto target = [&](const fs::path& file) {
    return folder / file.lexically_relative(course_folder());
  };
  const fs::path reference = reference_file(lab);
  write_file(target(reference_samples(lab)),
             replace_all(samples_text(lab, reference), course_folder().string() + "/", ""));
  const fs::path object =
      is_withheld(lab, reference)
          ? reference_object(lab)
          : build_portable_object(lab, load_source(reference)).required(reference);
  write_file(target(reference_object(lab)), read_file(object));
}

}  // namespace

std::vector<std::string> labs_through(const std::string& word) {
  std::vector<std::string> labs = lab_names();
  if (!word.empty())
    labs.erase(std::upper_bound(labs.begin(), labs.end(), find_lab_name(word)), labs.end());
  return labs;
}

void write_edition_files(const fs::path& folder, const std::vector<std::string>& labs) {
  for (const fs::path& file : course_files(original_course_folder(), program_parts())) {
    if (!is_only_for_instructors(file))
      copy_course_file(original_course_folder() / file, folder / file);
  }
  // A workspace has no checker.cpp and driver.cpp of its own.
  for (const std::string& lab : labs) {
    for (const fs::path& file : files_in(definition_folder(lab), ".cpp")) {
      if (definition_folder(lab) != lab_folder(lab))
        copy_course_file(file, folder / "labs" / lab / file.filename());
    }
  }
  const LessonFiles lessons(labs);
  for (const auto& [file, content] : lessons.chosen())
    copy_course_file(course_folder() / file, folder / file);
  for (const auto& [file, content] : lessons.chosen()) {
    if (file.extension() != ".md") continue;
    const fs::path base = file.parent_path();
    std::string page = without_dead_links(content, [&](const std::string& link) {
      return fs::exists(folder / (base / link).lexically_normal());
    });
    if (file == "README.md") page.insert(page.find('\n') + 1, "\n" + edition_notice(labs));
    write_file(folder / file, page);
  }
}

void write_compiled_references(const fs::path& folder, const std::vector<std::string>& labs) {
  parallel_for(
      labs.size(), [&](size_t i) { write_compiled_reference(folder, find_lab(labs[i])); },
      std::min(core_count(), 4));
}

std::optional<EditionUpdate> export_student(const fs::path& folder,
                                            const std::vector<std::string>& labs,
                                            const StatusCallback& progress) {
  const bool holds_edition = has_edition_list(folder);
  if (!holds_edition) require_empty(folder);
  // The edition is made elsewhere first, so that a failure does not leave half of a course.
  const fs::path real = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
  const TemporaryFolder staging(real.parent_path());
  const fs::path draft = staging.path() / "course";
  write_edition_files(draft, labs);
  progress(compiling_references_words(labs.size()));
  write_compiled_references(draft, labs);
  write_edition_list(draft);
  if (holds_edition) return update_edition(real, draft);
  if (fs::exists(real)) {
    fs::copy(draft, real, fs::copy_options::recursive);  // it may be someone's working folder
  } else {
    fs::rename(draft, real);
  }
  return std::nullopt;
}

}  // namespace warplab
