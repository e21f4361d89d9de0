// Labs that are not about images, and labs from `lab new`.
#include "build_config.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kDriver = R"(#include <cuda_fp16.h>
  #include "runner/driver.hpp"
  void prepare(const unsigned* starts, int rows);
  void launch(const unsigned* starts, const __half* values, int count, float* sums);
  const warplab::Driver warplab_driver{
      [](const warplab::Arguments& a) { prepare(a.array<unsigned>(0), a.length(0) - 1); },
      [](const warplab::Arguments& a) -> std::function<void()> {
        return [=] { launch(a.array<unsigned>(0), a.array<__half>(1), a.length(1), a.array<float>(2)); };
      }};)";

// A running total of halves, taken at the end of each segment. The halves and the totals are in
// host memory, the segments' starts are known to prepare(), and one case has a single total.
constexpr const char* kChecker = R"(#include "lab/lab.hpp"
  namespace warplab {
  static Case make_case(int segments) {
    std::vector<double> starts{0};
    for (int i = 0; i < segments; ++i) starts.push_back(starts.back() + (i + 3) % 5);
    const int count = starts.back();
    Case spec{std::to_string(segments) + " segments",
              {input("starts", Element::U32, starts), input("values", Element::F16, {count}, random_reals(0, 1)),
               output(Element::F32, {segments})}};
    spec.buffers[0].known_to_prepare = spec.buffers[1].on_host = spec.buffers[2].on_host = true;
    spec.items = count;
    spec.operations = 1e11;
    return spec;
  }
  static Lab describe() {
    Lab lab;
    lab.title = "Segments";
    lab.cases = [](Random&) { return std::vector{make_case(1), make_case(7), make_case(300)}; };
    lab.cases_with_sizes = [](const std::vector<int>& sizes, Random&) { return std::vector{make_case(sizes[0])}; };
    lab.limits = {{"segments", 600}};
    lab.counted_case = [](Random&) { return make_case(320); };
    lab.benchmarks = [](Random&) { return std::vector{make_case(500)}; };
    lab.whole_oracle = [](const Inputs& inputs, ExpectedRow& expected) {
      double total = 0;
      for (int i = 0, at = 0; i < inputs.shape(2).width; ++i) {
        for (; at < inputs.value(0, i + 1); ++at) total += inputs.value(1, at);
        expected.value[i] = total;
        expected.tolerance[i] = 1e-5 * total;
      }
    };
    lab.targets = {{1e6, "instructions per value", [](const Counters& c) { return c.instructions; }}};
    lab.floor = Floor::FLOOR;
    return lab;
  }
  }
  WARPLAB_LAB(warplab::describe);)";

constexpr const char* kKernel = R"(#include <cuda_fp16.h>
  static int segments, last;
  __global__ void total(const unsigned* starts, const __half* values, float* sums, int segments) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    if (i >= segments) return;
    float sum = 0;
    for (unsigned at = 0; at < starts[i + 1]; ++at) sum += float(values[at]);
    sums[i] = sum;
  }
  void prepare(const unsigned* starts, int rows) { segments = rows; cudaMemcpy(&last, starts + rows, 4, cudaMemcpyDefault); }
  void launch(const unsigned* starts, const __half* values, int, float* sums) {
    __half* in; float* out;
    cudaMalloc(&in, 2 * last); cudaMalloc(&out, 4 * segments);
    cudaMemcpy(in, values, 2 * last, cudaMemcpyDefault);
    total<<<(segments + 31) / 32, 32>>>(starts, in, out, segments);
    cudaMemcpy(sums, out, 4 * segments, cudaMemcpyDefault);
    cudaFree(in); cudaFree(out);
  })";

Json check_segments(const Course& course, const std::string& floor, const std::string& kernel,
                    const char* on) {
  if (fs::is_symlink(course / "solutions")) fs::remove(course / "solutions");  // the real ones
  write_files(course / "", {{"labs/30-segments/checker.cpp", replace_all(kChecker, "FLOOR", floor)},
                            {"labs/30-segments/driver.cpp", kDriver},
                            {"labs/30-segments/starter.cu", kKernel},
                            {"labs/30-segments/kernel.cu", kernel},
                            {"solutions/30-segments/reference.cu", kKernel}});
  const ProcessResult checked =
      course.lab({"check", "30", "--on", on, "--json", course / "out.json"});
  REQUIRE_MESSAGE(checked.exit_code < 2, checked.output);
  return Json::parse(read_file(course / "out.json"));
}

}  // namespace

LONG_TEST_CASE(
    "a lab may have flat arrays, halves, indices, host buffers and a whole-output oracle") {
  const Course course;
  const Json right = check_segments(course, "Arithmetic", kKernel, "simulator");
  INFO(right.dump());
  CHECK(right["complete"] == true);
  // 10^11 operations at about 60 million per microsecond, which is what the H100's profile gives.
  CHECK(right["speed"]["floor_us"].get<double>() == doctest::Approx(1700).epsilon(0.1));
  const Json capped = check_segments(
      course, "Arithmetic",
      replace_all(kKernel, "(segments + 31) / 32", "min((segments + 31) / 32, 16)"), "simulator");
  CHECK_CONTAINS(capped["findings"].dump(), "600 segments");

  write_file(course / "in/ada.cu", kKernel);
  CHECK_CONTAINS(course
                     .lab({"grade", course / "in", "--lab", "30", "--out", course / "out",
                           "--weak-sandbox", "--on", "simulator"})
                     .output,
                 "100 of 100");
}

LONG_TEST_CASE("in an installed copy, a new lab works as it stands, and nothing is written over") {
  const TemporaryFolder folder;
  must_run({{config::kCmake, "--install", tools_folder(), "--prefix", folder.path() / "prefix"}});
  constexpr const char* kScript = R"sh(
    cd "$HOME"
    unset WARPLAB_COURSE WARPLAB_CACHE WARPLAB_COMMAND XDG_CACHE_HOME
    warplab new negative || true
    warplab init labs
    cd labs
    warplab new negative
    for name in negative 4-mine ../up 'two words' ''; do warplab new "$name" || true; done
    warplab check negative --on simulator
    mkdir in && cp solutions/20-negative/reference.cu in/ada.cu
    warplab grade in --lab 20 --out out --on simulator --weak-sandbox)sh";
  const std::string output =
      must_run({{"/bin/bash", "-ec", kScript},
                {{"HOME", folder.path()},
                 {"PATH", (folder.path() / "prefix/bin:").string() + environment("PATH")}}});
  for (const char* words :
       {"this is not a workspace", "the lab 20-negative already has",
        "the lab 04-bank-conflicts already has", "\"../up\" cannot be", "\"two words\" cannot be",
        "\"\" cannot be", "20-negative   correct", "100 of 100"})
    CHECK_CONTAINS(output, words);
}

TEST_SUITE("gpu") {
  TEST_CASE(
      "on a GPU, a lab with host buffers is timed against a floor of arithmetic or transfers") {
    const Course course;
    for (const char* floor : {"Arithmetic", "Transfer"}) {
      const Json speed = check_segments(course, floor, kKernel, "gpu")["speed"];
      CHECK(speed["basis"] == "measured");
      MESSAGE(std::string(floor), ": ", speed["floor_us"].get<double>(), " µs");
      CHECK(speed["floor_us"] > 0);
    }
  }
}

}  // namespace warplab::testing
