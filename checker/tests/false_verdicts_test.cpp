// Correct code that must not be blamed, and mistakes that must be named for what they are.
#include "tests/helpers.hpp"

namespace warplab::testing {

LONG_TEST_CASE(
    "garbage in scratch memory is a mistake only if it is used, and is then blamed at its source") {
  const Lab& lab = find_lab("4");
  const auto with_garbage = [&](const std::string& before, const std::string& after) {
    return check_edited(lab, starter_file(lab),
                        {{"void prepare(",
                          "__global__ void spoil(Image<float> image) { __shared__ volatile float "
                          "never_written[32];\n"
                          "image.at(0, 0) = never_written[threadIdx.x]; }\nvoid prepare("},
                         {"  blur_rows<<<", before + "blur_rows<<<"},
                         {"  blur_columns<<<", after + "blur_columns<<<"}});
  };
  const std::string spoil = "spoil<<<1, 1>>>(scratch);";
  const CheckResult harmless = with_garbage(spoil, "");
  CHECK_MESSAGE(harmless.verdict == Verdict::Correct, shown(harmless));
  const CheckResult used = with_garbage("", spoil);
  REQUIRE(has_finding(used, FindingKind::Uninitialized));
  CHECK_CONTAINS(line_of(used.findings[0].file, used.findings[0].line),
                 "never_written[threadIdx.x]");
}

LONG_TEST_CASE("a long loop is told from an endless one") {
  const fs::path file = scratch_file("loops.cu", R"(
    __global__ void loops(char which, unsigned n, unsigned* out) {
      unsigned x = 1;
      if (which == 'u') for (unsigned i = 0; i < n; ++i) x = x * 5 + (x >> 7);
      if (which == 'n') for (unsigned i = n / 100; i > 0; --i) for (unsigned j = 0; j < 100 + x % 2; ++j) x = x * 5 + (x >> 7);
      if (which == 'f') for (float t = 0; t < n; t += 1) x = x * 5 + (x >> 7);
      if (which == 'W') for (volatile unsigned i = 0; i < n; ++x) {}
      if (which == 'A') for (volatile int i = -1; i < 5; i = i - 1) {}
      if (which == 'F') for (float t = 0; t < n; t += 0.0001f) x = x * 5 + (x >> 7);
      *out = x;
    }
    int main(int, char** argv) { unsigned* out; cudaMalloc(&out, 4); loops<<<1, 32>>>(*argv[1], 5000000, out); })");
  const auto verdict_of = [&](const char* loop) {
    RunOptions options = captured(file, {loop});
    options.environment["WARPLAB_SIM_STALL_LIMIT"] = "2000000";
    return run_program(options).verdict;
  };
  for (const char* finite : {"up", "nested", "float"})
    CHECK(verdict_of(finite) == Verdict::Correct);
  for (const char* endless : {"Wrong counter", "Away from the end", "Float that sticks"})
    CHECK(verdict_of(endless) == Verdict::Timeout);
}

// An H200 ran this function 64 calls deep with the usual stack, and failed at 65. With a stack of
// 4096 bytes it failed at 257.
LONG_TEST_CASE("recursion that overflows a GPU's stack is a finding, until the limit is raised") {
  const fs::path file = scratch_file("deep.cu", R"(#include <cstdlib>
    __device__ int deep(int n) { return n < 2 ? n : (deep(n - 1) ^ 5) * 3 + n; }
    __global__ void recurse(int n, int* out) { *out = deep(n); }
    int main(int, char** argv) {
      int* out; cudaMalloc(&out, 4);
      cudaDeviceSetLimit(cudaLimitStackSize, atoi(argv[2]));
      recurse<<<1, 1>>>(atoi(argv[1]), out);
    })");
  CHECK(run_program(captured(file, {"64", "1024"})).verdict == Verdict::Correct);
  CHECK_CONTAINS(shown(run_program(captured(file, {"70", "1024"}))),
                 "overflows its stack of 1024 bytes");
  CHECK(run_program(captured(file, {"256", "4096"})).verdict == Verdict::Correct);
}

LONG_TEST_CASE("a reader that closes the pipe does not make a program crash") {
  const Course course;
  write_file(course / "talks.cu",
             "#include <cstdio>\nint main() { for (int i = 0; i < 200000; ++i) puts(\"hello\"); }");
  Command command = course.command({"run", course / "talks.cu", "--json", course / "out.json"});
  command.arguments.insert(command.arguments.begin(),
                           {"/bin/bash", "-o", "pipefail", "-c", "\"$@\" 2>&1 | head -n 1", "-"});
  CHECK(must_run(command) == "hello\n");
  CHECK_CONTAINS(read_file(course / "out.json"), "\"verdict\": \"correct\"");
}

TEST_CASE("when a GPU gives up on a kernel, the simulator's line for the endless loop is kept") {
  CheckResult simulated_result;
  simulated_result.add({FindingKind::NoProgress, finding::Simple::EndlessLoop, "kernel.cu", 12});
  CheckResult watchdog;
  watchdog.add(
      {FindingKind::NoProgress, finding::GpuError{"the launch timed out and was terminated"}});
  CheckResult waited_in_launch;
  waited_in_launch.fail(Verdict::Timeout, {problem::ProcessEnded{Activity::Launch}});
  for (CheckResult* on_gpu : {&watchdog, &waited_in_launch}) {
    add_what_the_gpu_missed(simulated_result, *on_gpu);
    REQUIRE(on_gpu->findings.size() == 1);
    CHECK(on_gpu->findings[0].line == 12);
    CHECK(std::holds_alternative<finding::Simple>(on_gpu->findings[0].details));
  }
  CheckResult finished;
  add_what_the_gpu_missed(simulated_result, finished);
  CHECK(finished.verdict == Verdict::Correct);
}

LONG_TEST_CASE("a dropped last tap is not called rounding, and half precision is") {
  for (const char* lab : {"3", "4"}) {
    const auto with = [&](const Changes& changes) {
      return shown(check_edited(find_lab(lab), starter_file(find_lab(lab)), changes));
    };
    const std::string dropped = with({{"i < kTaps; ++i) sum +=", "i < kTaps - 1; ++i) sum +="}});
    CHECK_CONTAINS(dropped, "wrong-output");
    CHECK_FALSE(contains(dropped, "rounding"));
    CHECK_CONTAINS(with({{"#include", "#include <cuda_fp16.h>\n#include"},
                         {"sum += c_taps.weight[i]", "sum += float(__half(c_taps.weight[i]))"}}),
                   "rounding");
  }
}

LONG_TEST_CASE("normalized texture coordinates pass with the seeds that once failed them") {
  const Lab& lab = find_lab("5");
  for (const uint64_t seed : {11, 17, 52}) {
    CheckOptions options = simulated();
    options.seed = seed;
    CHECK(check(lab, load_source(solution_folder(lab) / "others/normalised.cu"), options).verdict ==
          Verdict::Correct);
  }
}

}  // namespace warplab::testing
