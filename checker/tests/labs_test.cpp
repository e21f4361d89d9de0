// Every starter, step and reference passes, and every known-wrong kernel fails for its reason.
#include "compile/mistake.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

struct Job {
  const Lab* lab;
  fs::path file;
  CheckResult result;
};

std::vector<fs::path> right_files(const Lab& lab) {
  std::vector<fs::path> files = step_files(lab);
  files.insert(files.end(), {starter_file(lab), reference_file(lab)});
  return files;
}

std::vector<fs::path> wrong_files(const Lab& lab) {
  return files_in(solution_folder(lab) / "mistakes", ".edit");
}

std::vector<Job> check_each(std::vector<fs::path> (*files_of)(const Lab&),
                            const CheckOptions& options) {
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

void expect_right(const CheckOptions& options) {
  for (const Job& job : check_each(right_files, options)) {
    INFO(shown(job.result));
    CHECK(job.result.verdict == Verdict::Correct);
    CHECK(job.result.diagnostics == "");
  }
}

void expect_wrong(const CheckOptions& options) {
  for (const Job& job : check_each(wrong_files, options)) {
    const Mistake mistake = read_mistake(job.file);
    if (job.result.on_gpu && mistake.field("needs") == "simulator") continue;
    const std::string text = shown(job.result);
    INFO(text);
    CHECK(std::string(name_of(job.result.verdict)) == mistake.field("verdict"));
    CHECK(has_finding(job.result, mistake.field("finding")));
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

TEST_SUITE("gpu") {
  TEST_CASE("on a GPU, every starter, step and reference passes") { expect_right(gpu_only(false)); }
  TEST_CASE("on a GPU, every known-wrong kernel is rejected") { expect_wrong(gpu_only(false)); }
}

}  // namespace warplab::testing
