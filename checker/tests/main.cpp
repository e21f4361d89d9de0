// Runs the tests through doctest, or lists them for ctest.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "judge/execution/gpu.hpp"
#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace {

using doctest::detail::TestCase;

constexpr int kSkipped = 77;  // the exit code that tells ctest so

void print_ctest_entry(const std::string& program, const std::string& name,
                       const std::string& filter, const std::string& properties) {
  fmt::print(
      "add_test([=[{0}]=] [=[{1}]=] --long [=[{2}]=])\n"
      "set_tests_properties([=[{0}]=] PROPERTIES SKIP_RETURN_CODE {3} {4})\n",
      name, program, filter, kSkipped, properties);
}

void list_for_ctest(const std::string& program) {
  for (const std::string& lab : warplab::lab_names()) {
    print_ctest_entry(program, "the starter, steps and reference of " + lab, "--test-suite=ladder",
                      "COST 1 ENVIRONMENT WARPLAB_TEST_LAB=" + lab);
  }
  for (const TestCase& test : doctest::detail::getRegisteredTests()) {
    const std::string suite = test.m_test_suite;
    if (suite == "ladder") continue;
    std::string properties = suite.empty() ? "" : "LABELS " + suite;
    // Tests that time kernels must have the GPU to themselves.
    if (suite == "gpu") properties += " RESOURCE_LOCK gpu";
    // In a filter, a comma would separate two names.
    print_ctest_entry(program, test.m_name,
                      "--test-case=" + warplab::replace_all(test.m_name, ",", "?"), properties);
  }
}

// Counts the tests that the filters let through, since ctest must know when there were none.
class TestCounter : public doctest::ConsoleReporter {
 public:
  using ConsoleReporter::ConsoleReporter;

  void test_run_end(const doctest::TestRunStats& run) override {
    tests_run = run.numTestCasesPassingFilters;
    ConsoleReporter::test_run_end(run);
  }

  static inline unsigned tests_run = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const auto has_flag = [&](std::string_view flag) {
    return std::find(argv, argv + argc, flag) != argv + argc;
  };
  if (has_flag("--list-for-ctest")) {
    list_for_ctest(argv[0]);
    return 0;
  }
  doctest::registerReporter<TestCounter>("counting", 1, true);
  doctest::Context context;
  context.setOption("no-intro", true);
  context.applyCommandLine(argc, argv);
  context.addFilter("reporters", "counting");
  if (const warplab::GpuSearch& found = warplab::find_gpu(); !found.device) {
    fmt::print("The tests of the suite \"gpu\" are skipped: {}.\n", found.why_not);
    context.addFilter("test-suite-exclude", "gpu");
  }
  if (!has_flag("--long")) context.addFilter("test-suite-exclude", "long");
  const int status = context.run();
  return status == 0 && TestCounter::tests_run == 0 && !context.shouldExit() ? kSkipped : status;
}
