#include "instructor/editions/gradescope.hpp"

#include "course/student/course_files.hpp"
#include "instructor/archive/archive.hpp"
#include "instructor/editions/student.hpp"
#include "instructor/grading/rubric.hpp"
#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"

namespace warplab {

std::vector<fs::path> export_gradescope(const fs::path& folder, const std::vector<const Lab*>& labs,
                                        const fs::path& rubric, const StatusCallback& progress) {
  for (const Lab* lab : labs) {
    if (load_rubric(rubric, *lab).scoring.basis == Basis::Measured)
      throw Error("Gradescope has no GPU, so speed.basis in {} cannot be \"measured\"",
                  rubric.string());
  }
  // It has no namespaces either, so the solutions stay here.
  const TemporaryFolder root;
  export_student(root.path() / "course", labs, progress);
  for (const char* unused : {"docs", "slides"}) fs::remove_all(root.path() / "course" / unused);
  for (const char* script : {"setup.sh", "run_autograder"})
    copy_course_file(original_course_folder() / "checker/instructor/editions/gradescope" / script,
                     root.path() / script);
  if (!rubric.empty()) write_file(root.path() / "rubric.toml", read_file(rubric));

  std::vector<fs::path> zips;
  for (const Lab* lab : labs) {
    // Each zip has only its own lab.
    const TemporaryFolder own;
    fs::copy(root.path(), own.path(), fs::copy_options::recursive);
    for (const std::string& other : lab_names()) {
      for (const char* part : {"course/labs", "course/solutions"}) {
        if (other != lab->name) fs::remove_all(own.path() / part / other);
      }
    }
    write_file(own.path() / "lab-name", lab->name + "\n");
    write_zip(zips.emplace_back(folder / (lab->name + ".zip")), own.path());
  }
  return zips;
}

}  // namespace warplab
