// What the tests share: ways to make kernels, to check them, and to run warplab itself.
#pragma once

#include <doctest/doctest.h>

#include <map>
#include <string>
#include <vector>

#include "judge/check/check.hpp"
#include "judge/check/run.hpp"
#include "judge/compile/lab_loader.hpp"
#include "model/lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

// Runs only with --long, as in CI, so that `./lab test` takes only a few minutes.
#define LONG_TEST_CASE(...) TEST_CASE(__VA_ARGS__* doctest::test_suite("long"))

// A test that loops over labs_under_test(), and looks at ladder_result(). Those results are slow to
// make, so ctest runs all of these tests together, in one process per lab.
#define LADDER_TEST_CASE(...) TEST_CASE(__VA_ARGS__* doctest::test_suite("ladder"))

#define CHECK_CONTAINS(text, part) warplab::testing::check_contains(text, part, __FILE__, __LINE__)

namespace warplab::testing {

void check_contains(std::string_view text, std::string_view part, const char* file, int line);

// The value, or a failed test if there is none.
template <class T>
T required(const std::optional<T>& value) {
  if (!value) throw std::logic_error("a value that the test needs is missing");
  return *value;
}

// The message of the exception that `work` throws, or "" if it throws none.
std::string error_from(const std::function<void()>& work);

using Changes = std::vector<std::pair<std::string, std::string>>;

// A file's text with each change made. A change that matches nothing fails the test.
std::string edited(const fs::path& file, const Changes& changes);

// Lab 1's starter with changes.
Source edited_sobel(const Changes& changes);

enum class Timed : uint8_t { No, Yes };
CheckOptions gpu_only(Timed timed = Timed::No);
CheckOptions simulated(Timed timed = Timed::No);

// The check of a lab's file with changes.
CheckResult check_edited(const Lab& lab, const fs::path& file, const Changes& changes,
                         const CheckOptions& options = simulated());

// Every lab, or the one that WARPLAB_TEST_LAB names.
std::vector<std::reference_wrapper<const Lab>> labs_under_test();
// A lab's ladder is its starter, its steps and its reference, in that order.
std::vector<fs::path> ladder_of(const Lab& lab);
// The whole check of one of those files on the simulator, made once per process.
const CheckResult& ladder_result(const fs::path& file);

// Returns the command's output, and fails the test if the command fails.
std::string must_run(const Command& command);

// Whether run_with_mount works on this machine.
bool can_mount();
// Runs the command with one mount over the machine's own files, given as bubblewrap's options.
ProcessResult run_with_mount(Command command, std::vector<std::string> mount);

// A file of tests/programs/.
fs::path program_file(const std::string& name);
RunOptions captured(const fs::path& file, std::vector<std::string> arguments = {});
// Runs every case of a program that uses programs/cases.cuh.
enum class DebugBuild : uint8_t { No, Yes };
std::vector<RunResult> run_cases(const std::string& name, DebugBuild debug);
// A file in the cache with that text.
fs::path scratch_file(const std::string& name, const std::string& text);
// The rows of a file with tabs between its fields.
std::vector<std::vector<std::string>> table_in(const std::string& text);

// Everything that a student would be shown.
std::string shown(const CheckResult& result);
std::string shown(const RunResult& result);
bool has_finding(const Outcome& outcome, FindingKind kind);

// A copy of the course, for tests that run the program itself and change its files.
class Course {
 public:
  Course();

  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }
  Command command(const std::vector<std::string>& arguments) const;
  ProcessResult lab(const std::vector<std::string>& arguments) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace warplab::testing
