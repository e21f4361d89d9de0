// In the programs, "// finding: KIND" marks a line that a finding of that kind may name. A program
// with no mark must give none. The marks are model-labelled.
#include "report/json/json.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

bool is_marked(const Finding& finding) {
  return contains(load_source(finding.file).line(finding.line),
                  std::string("finding: ") + name_of(finding.kind));
}

}  // namespace

LONG_TEST_CASE(
    "each learner's mistake gets its finding at a marked line, and a look-alike gets none") {
  const std::vector<fs::path> files = files_in(program_file("mistakes"), ".cu");
  std::vector<RunResult> results(2 * files.size());
  parallel_for(files.size(), [&](size_t i) {
    RunOptions options = captured(files[i]);
    results[2 * i] = run_program(options);
    options.sources.debug = true;
    results[2 * i + 1] = run_program(options);
  });
  for (size_t i = 0; i < results.size(); ++i) {
    const std::vector<Finding>& findings = results[i].findings;
    INFO(files[i / 2], shown(results[i]));
    if (!contains(read_file(files[i / 2]), "finding:")) {
      CHECK(results[i].verdict == Verdict::Correct);
    } else if (i % 2 == 1 || files[i / 2].stem() != "hidden_by_optimiser") {
      CHECK(results[i].verdict == Verdict::Wrong);
      CHECK((!findings.empty() && is_marked(findings[0])));
    }
  }
}

LONG_TEST_CASE("further mistakes of every kind are found, and only at their own lines") {
  const std::vector<RunResult> results = run_cases("faulty.cu", DebugBuild::Yes);
  for (size_t i = 0; i < results.size(); ++i) {
    INFO("case ", i, shown(results[i]));
    CHECK_FALSE(results[i].findings.empty());
    for (const Finding& finding : results[i].findings) CHECK(is_marked(finding));
  }
}

TEST_CASE("correct programs that look wrong get no finding, and their own checks pass") {
  for (const DebugBuild debug : {DebugBuild::No, DebugBuild::Yes}) {
    const std::vector<RunResult> results = run_cases("sound.cu", debug);
    for (size_t i = 0; i < results.size(); ++i) {
      INFO("case ", i, shown(results[i]));
      CHECK(results[i].verdict == Verdict::Correct);
    }
  }
}

LONG_TEST_CASE("a lab's output may be given its own unwritten bytes, but no other garbage") {
  const auto storing = [](const std::string& value) {
    const Source source = edited_sobel(
        {{"__constant__ Mask c_mask;", "__constant__ Mask c_mask; __device__ uint8_t* scratch;"},
         {"int sum = 0;",
          "int sum = 0; uint8_t local[2]; local[0] = 0; volatile uint8_t& cell = out.at(x, y); "
          "cell = " +
              value + ";"},
         {"CUDA_CHECK(cudaMemcpyToSymbol(c_mask",
          "uint8_t* made; cudaMalloc(&made, 1); cudaMemcpyToSymbol(scratch, &made, sizeof made); "
          "CUDA_CHECK(cudaMemcpyToSymbol(c_mask"}});
    return check(find_lab("1"), source, simulated());
  };
  CHECK(has_finding(storing("local[x % 2]"), FindingKind::Uninitialized));
  CHECK(has_finding(storing("*scratch"), FindingKind::Uninitialized));
  CHECK(storing("+cell").verdict == Verdict::Correct);
}

TEST_CASE("threads that wait at different barriers get no finding for the later barriers") {
  const fs::path file = program_file("mistakes/barrier_in_uneven_loop.cu");
  CHECK(run_program(captured(file)).findings.size() == 1);
}

TEST_CASE("a race names its threads, its array and both its lines, once, with a count") {
  const RunResult result = run_program(captured(program_file("mistakes/in_place_stencil.cu")));
  REQUIRE(result.findings.size() == 1);
  const Finding& race = result.findings[0];
  const ThreadLocation one = required(race.thread);
  const ThreadLocation other = required(race.other);
  CHECK(race.count == 6);
  CHECK(required(race.memory).offset == 252);
  CHECK(std::tuple(one.line, one.block.xyz[0], one.thread.xyz[0]) == std::tuple(6, 1U, 0U));
  CHECK(std::tuple(other.line, other.block.xyz[0], other.thread.xyz[0]) == std::tuple(8, 0U, 63U));
  CHECK_CONTAINS(shown(result), "`data`");
  CHECK(Json::parse(run_json(result))["findings"][0]["array"] == "data");
}

}  // namespace warplab::testing
