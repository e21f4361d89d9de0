#include "tests/helpers.hpp"

#include <algorithm>

#include "report/text/explain_text.hpp"
#include "report/text/terminal.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/problem_words.hpp"
#include "support/parallel.hpp"

namespace warplab::testing {

void check_contains(std::string_view text, std::string_view part, const char* file, int line) {
  CHECK_MESSAGE(contains(text, part), std::string(file), ":", line, ":\n", std::string(text),
                "\nlacks: ", std::string(part));
}

std::string error_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

std::string edited(const fs::path& file, const Changes& changes) {
  std::string text = read_file(file);
  for (const auto& change : changes) {
    REQUIRE_MESSAGE(contains(text, change.first), change.first);
    text = replace_all(text, change.first, change.second);
  }
  return text;
}

Source edited_sobel(const Changes& changes) {
  return load_source(scratch_file("kernel.cu", edited(starter_file(find_lab("1")), changes)));
}

CheckOptions gpu_only(Timed timed) {
  CheckOptions options;
  options.backend = Backend::GpuAlone;
  options.seed = 1;
  options.timed = timed == Timed::Yes;
  return options;
}

CheckOptions simulated(Timed timed) {
  CheckOptions options = gpu_only(timed);
  options.backend = Backend::Simulator;
  return options;
}

CheckResult check_edited(const Lab& lab, const fs::path& file, const Changes& changes,
                         const CheckOptions& options) {
  return check(lab, load_source(scratch_file("kernel.cu", edited(file, changes))), options);
}

std::vector<std::reference_wrapper<const Lab>> labs_under_test() {
  const std::string name = environment("WARPLAB_TEST_LAB");
  if (name.empty()) return all_labs();
  return {find_lab(name)};
}

std::vector<fs::path> ladder_of(const Lab& lab) {
  std::vector<fs::path> files = step_files(lab);
  files.insert(files.begin(), starter_file(lab));
  files.push_back(reference_file(lab));
  return files;
}

const CheckResult& ladder_result(const fs::path& file) {
  static std::map<fs::path, CheckResult> results;
  if (results.empty()) {
    std::vector<std::pair<const Lab*, fs::path>> jobs;
    for (const Lab& lab : labs_under_test()) {
      for (const fs::path& row : ladder_of(lab)) results[jobs.emplace_back(&lab, row).second];
    }
    parallel_for(
        jobs.size(),
        [&](size_t i) {
          results.at(jobs[i].second) =
              check(*jobs[i].first, load_source(jobs[i].second), simulated(Timed::Yes));
        },
        std::min(core_count(), 8));
  }
  return results.at(file);
}

std::string must_run(const Command& command) {
  const ProcessResult finished = run_to_end(command, 900);
  REQUIRE_MESSAGE(finished.succeeded(), finished.output);
  return finished.output;
}

bool can_mount() {
  return fs::exists(tools_folder() / "bwrap") &&
         run_with_mount({{"true"}}, {"--size", "4096", "--tmpfs", "/tmp"}).succeeded();
}

ProcessResult run_with_mount(Command command, std::vector<std::string> mount) {
  mount.insert(mount.begin(), {tools_folder() / "bwrap", "--unshare-user", "--dev-bind", "/", "/"});
  command.arguments.insert(command.arguments.begin(), mount.begin(), mount.end());
  return run_to_end(command, 300);
}

fs::path program_file(const std::string& name) {
  return course_folder() / "checker/tests/programs" / name;
}

RunOptions captured(const fs::path& file, std::vector<std::string> arguments) {
  RunOptions options{{{load_source(file)}}, std::move(arguments)};
  options.capture = true;
  return options;
}

std::vector<RunResult> run_cases(const std::string& name, DebugBuild debug) {
  RunOptions options = captured(program_file(name));
  options.sources.debug = debug == DebugBuild::Yes;
  options.environment["WARPLAB_SIM_STALL_LIMIT"] = "40000000";
  const RunResult listing = run_program(options);
  REQUIRE_MESSAGE(listing.verdict == Verdict::Correct, shown(listing));
  std::vector<RunResult> results(std::stoul(listing.printed));
  REQUIRE(results.size() > 10);
  for (size_t i = 0; i < results.size(); ++i) {
    options.arguments = {std::to_string(i)};
    results[i] = run_program(options);
  }
  return results;
}

fs::path scratch_file(const std::string& name, const std::string& text) {
  const fs::path file = cache_folder() / "tests" / content_hash(text) / name;
  write_file(file, text);
  return file;
}

std::vector<std::vector<std::string>> table_in(const std::string& text) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(text, '\n')) rows.push_back(split(line, '\t'));
  return rows;
}

namespace {

// The terminal's text is wrapped, so this adds each message again on one line.
std::string unwrapped(const Outcome& outcome) {
  std::string text;
  for (const Finding& finding : outcome.findings) text += finding_words(finding) + "\n";
  return text + problem_words(outcome.problem);
}

}  // namespace

std::string shown(const RunResult& result) { return run_text(result, Style()) + unwrapped(result); }

std::string shown(const CheckResult& result) {
  return check_text(result, Style()) + unwrapped(result);
}

bool has_finding(const Outcome& outcome, FindingKind kind) {
  return std::any_of(outcome.findings.begin(), outcome.findings.end(),
                     [&](const Finding& finding) { return finding.kind == kind; });
}

Course::Course() {
  for (const char* part : {"common", "solutions"}) {
    fs::create_directory_symlink(course_folder() / part, *this / part);
  }
  write_file(*this / "labs/hints.md", read_file(course_folder() / "labs/hints.md"));
  for (const std::string& lab : lab_names()) {
    for (const fs::directory_entry& entry : fs::directory_iterator(lab_folder(lab))) {
      const fs::path name = entry.path().filename();
      // Like a workspace, the copy uses the original's checker.cpp and driver.cpp.
      if (!entry.is_regular_file() || name.stem() == "kernel" || name.extension() == ".cpp")
        continue;
      write_file(*this / "labs" / lab / name, read_file(entry.path()));
    }
  }
}

Command Course::command(const std::vector<std::string>& arguments) const {
  Command command{{(tools_folder() / "warplab").string()},
                  {{"WARPLAB_COURSE", folder_.path().string()}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

ProcessResult Course::lab(const std::vector<std::string>& arguments) const {
  return run_to_end(command(arguments), 300);
}

}  // namespace warplab::testing
