// The commands that build the slides and the course's own text.
#include "cli/instructor/commands.hpp"

#include <fmt/format.h>
#include "cli/student/output.hpp"
#include "course/lessons/generated.hpp"
#include "course/lessons/slides.hpp"
#include "judge/compile/lab_loader.hpp"
#include "support/paths.hpp"

namespace warplab {
int slides_command(const Options& options) {
  const Output output = Output::with_fixed_width();
  const fs::path folder =
      options.out.empty() ? course_folder() / "slides/built" : fs::path(options.out);
  const BuiltSlides built =
      build_slides(folder, [&](const std::string& work) { output.text(printable(work) + "\n"); });
  if (!built.note.empty()) output.text(built.note + "\n");
  return 0;
}

int docs_command(const Options& options) {
  const Output output = Output::with_fixed_width();
  const StatusLine status;
  std::map<fs::path, CheckResult> results;
  const Checker checker = [&](const Lab& lab, const fs::path& file) -> const CheckResult& {
    status.show("checking " + display_path(file));
    if (results.count(file) == 0) results[file] = check(lab, load_source(file), options_for_text());
    return results[file];
  };
  bool drifted = false;
  for (const auto& [file, text] : generate_course_text(checker)) {
    if (fs::exists(file) && read_file(file) == text) continue;
    drifted = true;
    if (!options.check_only) write_file(file, text);
    status.show("");
    output.text(fmt::format("{} {}\n", options.check_only ? "out of date:" : "rewrote",
                            printable(display_path(file))));
  }
  return drifted && options.check_only ? 1 : 0;
}

}  // namespace warplab
