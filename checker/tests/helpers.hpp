#pragma once

#include <doctest/doctest.h>

#include <map>
#include <string>
#include <vector>

#include "harness/check.hpp"
#include "harness/run.hpp"
#include "lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

// Runs with --long, as in CI. Without these a fresh clone builds and tests in ten minutes.
#define LONG_TEST_CASE(...) TEST_CASE(__VA_ARGS__* doctest::test_suite("long"))

#define CHECK_CONTAINS(text, part) \
  CHECK_MESSAGE(warplab::contains(text, part), std::string(text), "\nlacks: ", std::string(part))

namespace warplab::testing {

#ifdef WARPLAB_HAS_LIBARCHIVE
constexpr bool kHasArchives = true;
#else
constexpr bool kHasArchives = false;
#endif
#ifdef WARPLAB_HAS_TOML
constexpr bool kHasToml = true;
#else
constexpr bool kHasToml = false;
#endif

using Changes = std::vector<std::pair<std::string, std::string>>;

// A file's text with each change made; a change that matches nothing fails the test.
std::string edited(const fs::path& file, const Changes& changes);

// Lab 1's starter with changes.
Source edited_sobel(const Changes& changes);

CheckOptions gpu_only(bool timed);
CheckOptions simulated(bool timed);

// The starter, the steps and the reference, in that order.
std::vector<fs::path> ladder_of(const Lab& lab);
// Such a file's whole check on the simulator, made once for all the tests.
const CheckResult& ladder_result(const fs::path& file);

// Gives its output.
std::string must_run(const Command& command);

// A file of tests/programs/.
fs::path program_file(const std::string& name);
RunOptions captured(const fs::path& file, std::vector<std::string> arguments = {});
// Every case of a program that uses programs/cases.cuh.
std::vector<RunResult> run_cases(const std::string& name, bool debug);
// A file in the cache with that text.
fs::path scratch_file(const std::string& name, const std::string& text);
// The rows of a file with tabs between its fields.
std::vector<std::vector<std::string>> table_in(const std::string& text);

// Everything that a student would be shown.
std::string shown(const CheckResult& result);

std::string shown(const RunResult& result);
bool has_finding(const Outcome& outcome, const std::string& kind);

// A copy of the course, for tests that run the program itself and change its files.
class Course {
 public:
  Course();

  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }
  Command command(const std::vector<std::string>& arguments) const;
  Finished lab(const std::vector<std::string>& arguments) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace warplab::testing
