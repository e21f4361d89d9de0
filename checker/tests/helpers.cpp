#include "tests/helpers.hpp"

#include <algorithm>

#include "report/terminal.hpp"

namespace warplab::testing {

std::string edited(const fs::path& file, const Changes& changes) {
  std::string text = read_file(file);
  for (const auto& change : changes) {
    REQUIRE_MESSAGE(contains(text, change.first), change.first);
    text = replace_all(text, change.first, change.second);
  }
  return text;
}

Source edited_sobel(const Changes& changes) {
  const std::string text = edited(starter_file(find_lab("1")), changes);
  const fs::path file = cache_folder() / "tests" / content_hash(text) / "kernel.cu";
  write_file(file, text);
  return load_source(file);
}

CheckOptions gpu_only(bool timed) {
  CheckOptions options;
  options.backend = Backend::GpuAlone;
  options.seed = 1;
  options.timed = timed;
  return options;
}

std::string shown(const CheckResult& result) {
  std::string text = check_text(result, Style());
  for (const Finding& finding : result.findings) text += finding.message + "\n";  // not wrapped
  return text + result.problem;
}

bool has_finding(const Outcome& outcome, const std::string& kind) {
  return std::any_of(outcome.findings.begin(), outcome.findings.end(),
                     [&](const Finding& finding) { return finding.kind == kind; });
}

Course::Course() {
  for (const char* part : {"common", "solutions"}) {
    fs::create_directory_symlink(course_folder() / part, *this / part);
  }
  for (const Lab& lab : all_labs()) {
    for (const fs::directory_entry& entry : fs::directory_iterator(lab_folder(lab))) {
      const fs::path name = entry.path().filename();
      if (!entry.is_regular_file() || starts_with(name.string(), "kernel.")) continue;
      write_file(*this / "labs" / lab.name / name, read_file(entry.path()));
    }
  }
}

Command Course::command(const std::vector<std::string>& arguments) const {
  Command command{{(tools_folder() / "warplab").string()},
                  {{"WARPLAB_COURSE", folder_.path().string()}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

Finished Course::lab(const std::vector<std::string>& arguments) const {
  return run_to_end(command(arguments), 300);
}

}  // namespace warplab::testing
