#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/gpu.hpp"

namespace {

// Ends the run with one line that any CI can read.
class Tally : public doctest::IReporter {
 public:
  explicit Tally(const doctest::ContextOptions& /*options*/) {}

  void test_run_end(const doctest::TestRunStats& run) override {
    fmt::print("{} passed, {} failed, {} skipped\n",
               run.numTestCasesPassingFilters - run.numTestCasesFailed, run.numTestCasesFailed,
               run.numTestCases - run.numTestCasesPassingFilters);
  }
  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData& /*test*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
};

}  // namespace

int main(int argc, char** argv) {
  doctest::registerReporter<Tally>("tally", 1, true);
  doctest::Context context(argc, argv);
  context.setOption("no-intro", true);
  context.setOption("reporters", "console,tally");
  if (const warplab::GpuSearch& found = warplab::find_gpu(); !found.device) {
    fmt::print("The tests of the suite \"gpu\" are skipped: {}.\n", found.why_not);
    context.addFilter("test-suite-exclude", "gpu");
  }
  if (std::find(argv, argv + argc, std::string_view("--long")) == argv + argc) {
    fmt::print("The tests of the suite \"long\" are skipped: add --long for them.\n");
    context.addFilter("test-suite-exclude", "long");
  }
  return context.run();
}
