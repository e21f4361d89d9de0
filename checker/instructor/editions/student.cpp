#include "instructor/editions/student.hpp"

#include <algorithm>
#include <regex>

#include "course/lessons/generated.hpp"
#include "course/student/course_files.hpp"
#include "judge/check/baseline_estimates.hpp"
#include "judge/compile/module.hpp"
#include "model/lab/catalog.hpp"
#include "model/lab/compiled_reference.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kLeftOut = "*This edition leaves out the solution's code.*\n";

std::string squeezed(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(), [](char c) { return c == ' ' || c == '\t'; }),
             text.end());
  return text;
}

std::set<std::string> lines_in(const std::vector<fs::path>& files) {
  constexpr size_t kShortest = 16;  // anyone would write a shorter one
  std::set<std::string> lines;
  for (const fs::path& file : files) {
    for (const std::string& line : lines_of(file)) {
      const std::string code = squeezed(line.substr(0, line.find("//")));
      if (code.size() >= kShortest) lines.insert(code);
    }
  }
  return lines;
}

bool quotes(const std::string& text, const std::set<std::string>& secret) {
  const std::string code = squeezed(text);
  return std::any_of(secret.begin(), secret.end(),
                     [&](const std::string& line) { return contains(code, line); });
}

// A directive that names a step or the reference, and shows its code.
bool shows_solution(const std::string& directive) {
  const std::vector<std::string> words = split(directive, ' ');
  return words.size() > 2 && words[0] == "code" && words[2] != "starter" && words[2] != "problem";
}

// The tests need the solutions. Of other code beside a starter, we cannot know what it gives away.
bool is_for_students(const fs::path& file) {
  const bool stray_kernel = starts_with(file.string(), "labs/") && file.extension() == ".cu" &&
                            file.filename() != "starter.cu";
  return !starts_with(file.string(), "checker/tests/") && !stray_kernel;
}

void ship_reference(const Lab& lab, const fs::path& folder) {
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

std::set<std::string> solution_lines() {
  std::vector<fs::path> solutions;
  std::vector<fs::path> open;
  for (const std::string& lab : lab_names()) {
    for (const fs::path& file : step_files(lab)) solutions.push_back(file);
    for (const fs::path& file : lab_headers(lab)) open.push_back(file);
    solutions.push_back(reference_file(lab));
    open.push_back(starter_file(lab));
  }
  const std::set<std::string> known = lines_in(open);
  const std::string known_text = join({known.begin(), known.end()}, "\n");
  std::set<std::string> secret;
  for (const std::string& line : lines_in(solutions)) {
    if (!contains(known_text, line)) secret.insert(line);
  }
  return secret;
}

std::string without_solutions(const std::string& markdown, const std::set<std::string>& secret) {
  static const std::regex kWalkthrough(R"(\[([^\]]*)\]\([./]*solutions/[^)]*\))");
  std::string text;
  std::string block;  // of code, while it is open
  bool withheld = false;
  for (const std::string& line : split(markdown, '\n')) {
    const bool fence = starts_with(line, "```");
    if (!block.empty() || fence) {
      const bool closes = fence && !block.empty();
      block += line + "\n";
      if (closes) text += withheld || quotes(block, secret) ? kLeftOut : block;
      if (closes) block.clear();
    } else if (starts_with(line, kGeneratedOpen) || line == kGeneratedClose) {
      withheld = line != kGeneratedClose && shows_solution(line.substr(kGeneratedOpen.size()));
    } else {
      text += quotes(line, secret)
                  ? kLeftOut
                  : std::regex_replace(line, kWalkthrough, "$1 (your instructor has it)") + "\n";
    }
  }
  return text + block;
}

void export_student(const fs::path& folder, const std::vector<const Lab*>& labs,
                    const StatusCallback& progress) {
  require_empty(folder);
  // Made whole first, so that a failure leaves no half of a course.
  const fs::path real = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
  const TemporaryFolder staging(real.parent_path());
  const fs::path draft = staging.path() / "course";
  const std::set<std::string> secret = solution_lines();
  const auto copy = [&](const fs::path& course, const std::vector<std::string>& parts) {
    for (const fs::path& file : course_files(course, parts)) {
      if (!is_for_students(file)) continue;
      copy_course_file(course / file, draft / file);
      if (file.extension() == ".md")
        write_file(draft / file, without_solutions(read_file(course / file), secret));
    }
  };
  copy(original_course_folder(),
       {"lab", "CMakeLists.txt", "checker", ".gitignore", ".clang-format", ".devcontainer"});
  copy(course_folder(), {"README.md", "common", "docs", "labs", "slides"});
  progress("compiling the references");
  parallel_for(
      labs.size(), [&](size_t i) { ship_reference(*labs[i], draft); }, std::min(core_count(), 4));
  if (fs::exists(real)) {
    fs::copy(draft, real, fs::copy_options::recursive);  // someone may be working in it
  } else {
    fs::rename(draft, real);
  }
}

}  // namespace warplab
