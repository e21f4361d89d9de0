// `lab run`, as a user meets it.
#include "report/json/json.hpp"
#include "report/words/problem_words.hpp"
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

LONG_TEST_CASE("run takes several files, include folders, defines and arguments") {
  const Course course;
  write_file(course / "my headers/twice.cuh", "__device__ int twice(int n);");
  write_file(course / "twice, é.cu", "__device__ int twice(int n) { return 2 * n; }");
  write_file(course / "main.cu", R"(#include <cstdio>
#include <twice.cuh>
__global__ void show() { printf("%d of %d\n", twice(VALUE), blockIdx.x); }
int main(int, char** argv) { show<<<2, 1>>>(); cudaDeviceSynchronize(); puts(argv[1]); return 3; })");
  const ProcessResult finished =
      course.lab({"run", course / "main.cu", course / "twice, é.cu", "-I", course / "my headers",
                  "-DVALUE=21", "--json", course / "out.json", "--", "--a $b"});
  CHECK(finished.exit_code == 1);
  CHECK_CONTAINS(finished.output, "42 of 0\n42 of 1\n--a $b\n");
  const Json json = Json::parse(read_file(course / "out.json"));
  CHECK(json["verdict"] == "crashed");
  CHECK(json["exit_code"] == 3);
  CHECK(json["launches"][0]["kernel"] == "show");
  CHECK(json["launches"][0]["estimate_us"] > 0);
}

LONG_TEST_CASE("each way that a program can fail has its own verdict, and names its line") {
  const fs::path file = scratch_file("ways.cu", R"(#include <cassert>
__global__ void lacking(int* out) { asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(*out)); }
__global__ void asserts(int n) { assert(n < 0); }
int main(int, char** argv) {
  int* out; cudaMalloc(&out, 4); cudaSurfaceObject_t surface = 0;
  if (*argv[1] == 'i') lacking<<<1, 32>>>(out);
  if (*argv[1] == 'c') cudaDestroySurfaceObject(surface);
  if (*argv[1] == 'a') asserts<<<1, 1>>>(1);
  if (*argv[1] == 'p') *(volatile int*)out = 1;
  while (*(volatile char*)argv[1] == 'h') {}
  return cudaDeviceSynchronize();
})");
  const std::vector<std::tuple<std::string, Verdict, std::string, std::string>> ways{
      {"i", Verdict::Unsupported, "movmatrix", "ways.cu:2"},
      {"c", Verdict::Unsupported, "cudaDestroySurfaceObject", "ways.cu:7"},
      {"a", Verdict::Crashed, "failed assert", "ways.cu:3"},
      {"p", Verdict::Crashed, "pointer to device memory", "ways.cu:9"},
      {"h", Verdict::Timeout, "host code", "2 s"}};
  for (const auto& way : ways) {
    RunOptions options = captured(file, {std::get<0>(way)});
    options.host_seconds = 2;
    const RunResult result = run_program(options);
    CHECK(result.verdict == std::get<1>(way));
    CHECK(result.findings.empty());
    CHECK_CONTAINS(problem_words(result.problem), std::get<2>(way));
    CHECK_CONTAINS(problem_words(result.problem), std::get<3>(way));
  }
  const fs::path library = scratch_file(
      "blas.cu",
      "extern \"C\" int cublasStrsm_v2(void*);\nint main() { return cublasStrsm_v2(0); }");
  CHECK(run_program(captured(library)).verdict == Verdict::Unsupported);
}

LONG_TEST_CASE("findings and counters do not depend on the number of cores") {
  const auto run_on = [](const char* cores, const char* program, const char* argument) {
    RunOptions options = captured(program_file(program), {argument});
    options.environment["WARPLAB_SIM_THREADS"] = cores;
    return run_program(options);
  };
  const RunResult correct = run_on("1", "textbook/held_out.cu", "256");
  REQUIRE(correct.verdict == Verdict::Correct);
  REQUIRE(total_of(correct.explanation.launches).global_load_sectors > 0);
  CHECK((run_json(run_on("5", "textbook/held_out.cu", "256")) == run_json(correct)));

  const RunResult wrong = run_on("1", "faulty.cu", "0");
  REQUIRE(wrong.verdict == Verdict::Wrong);
  REQUIRE_FALSE(wrong.findings.empty());
  CHECK((run_json(run_on("5", "faulty.cu", "0")) == run_json(wrong)));
}

}  // namespace warplab::testing
