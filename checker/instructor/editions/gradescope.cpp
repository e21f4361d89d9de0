#include "instructor/editions/gradescope.hpp"

#include "course/student/course_files.hpp"
#include "instructor/archive/archive.hpp"
#include "instructor/editions/rubric_defaults.hpp"
#include "instructor/editions/student.hpp"
#include "instructor/grading/rubric.hpp"
#include "judge/compile/lab_loader.hpp"
#include "report/text/edition_text.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"

namespace warplab {
namespace {

constexpr int kSecondsPerSubmission = 420;  // unless the rubric gives its own
constexpr int kSecondsForOtherWork = 150;   // grading the starter first, and writing the results
static_assert(kSecondsPerSubmission + kSecondsForOtherWork < kGradescopeTimeoutSeconds);

// Gradescope has no namespaces to hide the solutions with, so an autograder is a student edition.
void write_autograder_course(const fs::path& course, const std::string& lab) {
  write_edition_files(course, {lab});
  for (const char* unused : {"docs", "slides"}) fs::remove_all(course / unused);
  // A student may have a later edition, and include any of its headers.
  for (const fs::path& header : course_files(course_folder(), {"common"}))
    copy_course_file(course_folder() / header, course / header);
}

}  // namespace

Autograders export_gradescope(const fs::path& folder, const std::vector<std::string>& labs,
                              const fs::path& rubric, const StatusCallback& progress) {
  for (const std::string& lab : labs) {
    if (load_rubric(rubric, find_lab(lab)).scoring.basis == Basis::Measured)
      throw Error("Gradescope has no GPU, so speed.basis in {} cannot be \"measured\"",
                  rubric.string());
  }
  const std::string rubric_text = with_default_seconds(
      rubric.empty() ? "" : decode_text(read_file(rubric)), kSecondsPerSubmission);
  Autograders made;
  made.seconds = kSecondsForOtherWork +
                 parse_rubric(rubric_text, rubric.string(), find_lab(labs.at(0))).settings.seconds;

  progress(compiling_references_words(labs.size()));
  const TemporaryFolder references;
  write_compiled_references(references.path(), labs);
  for (const std::string& lab : labs) {
    const TemporaryFolder root;
    write_autograder_course(root.path() / "course", lab);
    for (const fs::path& file : course_files(references.path(), {"solutions/" + lab}))
      copy_course_file(references.path() / file, root.path() / "course" / file);
    for (const char* script : {"setup.sh", "run_autograder"})
      copy_course_file(checker_folder() / "instructor/editions/gradescope" / script,
                       root.path() / script);
    write_file(root.path() / "rubric.toml", rubric_text);
    write_file(root.path() / "lab-name", lab + "\n");
    write_file(root.path() / "time-limit", fmt::format("{}\n", made.seconds));
    write_zip(made.zips.emplace_back(folder / (lab + ".zip")), root.path());
  }
  return made;
}

}  // namespace warplab
