// Every starter, step and reference passes, and every known-wrong kernel fails for its reason.
#include <set>

#include "judge/check/case_checker.hpp"
#include "judge/compile/mistake.hpp"
#include "judge/timing/rounds.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

struct Job {
  const Lab* lab;
  fs::path file;
  CheckResult result;
};

std::vector<fs::path> wrong_files(const Lab& lab) {
  return files_in(solution_folder(lab) / "mistakes", ".edit");
}

using FilesOf = std::function<std::vector<fs::path>(const Lab&)>;

std::vector<Job> check_each(const FilesOf& files_of, const CheckOptions& options) {
  std::vector<Job> jobs;
  for (const Lab& lab : all_labs()) {
    for (const fs::path& file : files_of(lab)) jobs.push_back({&lab, file});
  }
  const auto work = [&](size_t i) {
    jobs[i].result = check(*jobs[i].lab, load_source(jobs[i].file), options);
  };
  parallel_for(jobs.size(), work, std::min(core_count(), 8));
  return jobs;
}

void expect_right(const CheckResult& result) {
  INFO(shown(result));
  CHECK(result.verdict == Verdict::Correct);
  CHECK(result.diagnostics.output == "");
  CHECK(result.notes.empty());
}

void expect_clean(const CaseChecker& checker, const Lab& lab, const fs::path& file) {
  CheckResult result;
  result.lab = lab.name;
  result.file = file.string();
  checker.report(result);
  CHECK_MESSAGE(checker.clean(), shown(result));
}

void expect_wrong(const FilesOf& files_of, const CheckOptions& options) {
  for (const Job& job : check_each(files_of, options)) {
    const Mistake mistake = read_mistake(job.file);
    if (job.result.on_gpu && mistake.field("needs") == "simulator") continue;
    const std::string text = shown(job.result);
    INFO(text);
    CHECK(std::string(name_of(job.result.verdict)) == mistake.field("verdict"));
    std::set<std::string> kinds;
    for (const Finding& finding : job.result.findings) kinds.insert(name_of(finding.kind));
    CHECK(kinds.count(mistake.field("finding")) == 1);
    CHECK(contains(text, mistake.field("says")));
  }
}

}  // namespace

TEST_CASE("every lab has two to four steps, and four known-wrong edits that apply") {
  for (const Lab& lab : all_labs()) {
    INFO(lab.name);
    CHECK(step_files(lab).size() >= 2);
    CHECK(step_files(lab).size() <= 4);
    CHECK(wrong_files(lab).size() >= 4);
    for (const fs::path& file : wrong_files(lab)) CHECK_NOTHROW(read_mistake(file));
  }
}

LADDER_TEST_CASE("on the simulator, every starter, step and reference passes") {
  for (const Lab& lab : labs_under_test()) {
    for (const fs::path& file : ladder_of(lab)) expect_right(ladder_result(file));
  }
}

LONG_TEST_CASE("on the simulator, every known-wrong kernel is rejected") {
  expect_wrong(wrong_files, simulated());
}

LONG_TEST_CASE("correct solutions in other styles pass, and the fast ones meet the targets") {
  const std::set<std::string> fast{"shuffles.cu", "transposed.cu", "staged-stores.cu",
                                   "block-a-limb.cu", "fill-first.cu"};
  const std::vector<Job> jobs = check_each(other_solutions, simulated());
  CHECK(jobs.size() >= 18);
  for (const Job& job : jobs) {
    expect_right(job.result);
    if (fast.count(job.file.filename()) > 0)
      CHECK_MESSAGE(job.result.complete(), shown(job.result));
  }
}

TEST_SUITE("gpu") {
  TEST_CASE("on a GPU, correct solutions in other styles pass") {
    for (const Job& job : check_each(other_solutions, gpu_only())) expect_right(job.result);
  }

  TEST_CASE("on a GPU, every starter, step and reference passes") {
    for (const Job& job : check_each(ladder_of, gpu_only())) expect_right(job.result);
  }

  // compute_sanitizer.sh runs this, since the large cases would take it hours.
  TEST_CASE("on a GPU, every right kernel passes the small cases") {
    for (const Lab& lab : labs_under_test()) {
      std::vector<fs::path> files = ladder_of(lab);
      for (const fs::path& file : other_solutions(lab)) files.push_back(file);
      parallel_for(files.size(), [&](size_t i) {
        Runner runner;
        runner.allow_seconds_per_call(300);
        runner.load(build_course_kernel(lab, files[i]));
        CaseChecker checker(lab, runner);
        for (const NumberedCase& small : small_cases(lab, gpu_only().seed))
          checker.run_small(small);
        expect_clean(checker, lab, files[i]);
      });
    }
  }

  // programs/record_counters.py runs this under Nsight Compute.
  TEST_CASE("on a GPU, every counted case is right") {
    for (const Lab& lab : labs_under_test()) {
      for (const fs::path& file : ladder_of(lab)) {
        Runner runner;
        runner.load(build_course_kernel(lab, file));
        CaseChecker checker(lab, runner);
        checker.run(counted_dataset(lab));
        expect_clean(checker, lab, file);
      }
    }
  }

  TEST_CASE("with a GPU, the simulator adds the race that the GPU's output hides") {
    CheckOptions options = gpu_only();
    options.backend = Backend::Gpu;
    const CheckResult result =
        check(find_lab("1"),
              edited_sobel(
                  {{"int sum = 0;",
                    "int sum = 0; __shared__ volatile int last; last = x; if (last < 0) return;"}}),
              options);
    CHECK(result.on_gpu);
    CHECK(has_finding(result, FindingKind::Race));
  }

  TEST_CASE("on a GPU, every known-wrong kernel is rejected") {
    expect_wrong(wrong_files, gpu_only());
  }
}

}  // namespace warplab::testing
