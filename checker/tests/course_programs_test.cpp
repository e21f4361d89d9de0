// Streams, scopes, tensor cores, warnings and the causes of a slow program. In the programs, a
// comment such as "// cause: KIND" marks a line that a report may name. The marks are
// model-labelled.
#include <csignal>
#include <regex>

#include "report/html/html.hpp"
#include "report/json/json.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr std::array kReportLists{"finding", "warning", "cause"};

// The text of each finding, warning or cause of that kind. With `marked`, only those at such a
// line.
std::vector<std::string> reported(const Json& json, const std::string& kind, bool marked) {
  std::vector<std::string> texts;
  for (const std::string list : kReportLists) {
    for (const Json& item : json[list + "s"]) {
      const std::string mark = std::string(list).append(": ").append(kind);
      if (item["kind"] == kind && (!marked || contains(line_of(item["file"], item["line"]), mark)))
        texts.push_back(item.value("message", item.value("evidence", "")));
    }
  }
  return texts;
}

void check_pairs(const std::string& name) {
  const fs::path file = program_file(name);
  const size_t count = std::stoul(run_program(captured(file)).printed);
  std::vector<RunResult> results(2 * count);
  parallel_for(results.size(), [&](size_t i) {
    std::vector<std::string> arguments{std::to_string(i / 2)};
    if (i % 2 == 1) arguments.emplace_back("fixed");
    results[i] = run_program(captured(file, arguments));
  });
  for (size_t i = 0; i < results.size(); i += 2) {
    INFO("pair ", i / 2, shown(results[i]), shown(results[i + 1]));
    const std::vector<std::string> expected = table_in(results[i].printed).at(0);
    CHECK_CONTAINS(join(reported(Json::parse(run_json(results[i])), expected[0], true), "\n"),
                   expected[1]);
    CHECK(results[i + 1].verdict == Verdict::Correct);
    CHECK(reported(Json::parse(run_json(results[i + 1])), expected[0], false).empty());
  }
}

Json run_text_as_json(const std::string& text, const std::vector<std::string>& arguments = {}) {
  return Json::parse(run_json(run_program(captured(scratch_file("program.cu", text), arguments))));
}

}  // namespace

TEST_CASE("each mistake with streams, clocks and copies is reported, and its fix is not") {
  check_pairs("stream_pairs.cu");
}

LONG_TEST_CASE("each mistake with scopes, indices and fragments gets the advice that fits it") {
  check_pairs("kernel_pairs.cu");
}

TEST_CASE("each mistake with a barrier gets advice that fixes it") {
  check_pairs("barrier_pairs.cu");
}

LONG_TEST_CASE("each program of the course gets what its marks ask for, and its twin does not") {
  const std::vector<fs::path> files = files_in(program_file("mistakes/course"), ".cu");
  std::vector<std::string> reports(files.size());
  parallel_for(files.size(),
               [&](size_t i) { reports[i] = run_json(run_program(captured(files[i]))); });
  for (size_t i = 0; i < files.size(); ++i) {
    INFO(files[i], reports[i]);
    const std::string name = files[i].filename();
    const bool is_twin = starts_with(name, "correct_");
    const std::string text = read_file(files[i].parent_path() / replace_all(name, "correct_", ""));
    const Json json = Json::parse(reports[i]);
    std::smatch mark;
    REQUIRE(std::regex_search(text, mark, std::regex("// (finding|warning|cause): ([a-z-]+)")));
    const std::vector<std::string> texts = reported(json, mark[2], !is_twin);
    CHECK(texts.empty() == is_twin);
    CHECK((json["verdict"] == "correct") == (is_twin || mark[1] != "finding"));
    if (!is_twin && mark[1] == "cause") CHECK(json["at_floor"] == false);
    if (is_twin || !std::regex_search(text, mark, std::regex("// advice: (.*)"))) continue;
    CHECK(std::regex_search(join(texts, "\n"), std::regex(mark[1].str(), std::regex::icase)));
  }
}

LONG_TEST_CASE("the timeline shows which copies and kernels overlap, in the JSON and on the page") {
  const auto pipeline = [](const std::vector<std::string>& arguments) {
    return run_program(captured(program_file("stream_pairs.cu"), arguments));
  };
  const RunResult overlapped = pipeline({"17", "fixed"});
  const Json timeline = Json::parse(run_json(overlapped))["timeline"];
  REQUIRE(timeline.size() == 24);
  CHECK(timeline[0]["kind"] == "copy");
  CHECK(timeline[1]["kind"] == "launch");
  CHECK(timeline[1]["start_us"] >= timeline[0]["end_us"]);
  CHECK(timeline[3]["stream"] == 2);
  CHECK(timeline[3]["start_us"] >= timeline[0]["end_us"]);  // they share an engine
  CHECK(timeline[3]["start_us"] < timeline[2]["end_us"]);
  CHECK_CONTAINS(line_of(timeline[1]["file"], timeline[1]["line"]), "fill<<<");
  const Json serial = Json::parse(run_json(pipeline({"17"})))["timeline"];
  CHECK(serial[3]["start_us"] >= serial[2]["end_us"]);
  CHECK_CONTAINS(run_html(overlapped, "main.cu"), "class=\"piece download\"");
}

LONG_TEST_CASE("past a thousand launches they are summed by kernel, and nothing is lost") {
  const Json json = run_text_as_json(R"(__global__ void even(int* x) { x[threadIdx.x] = 0; }
__global__ void odd(int* x) { x[blockIdx.x] = 1; }
int main() {
  int* x; cudaMalloc(&x, 4096);
  for (int i = 0; i < 5000; ++i) { even<<<1, 32>>>(x); odd<<<1 + i % 2, 1>>>(x); }
  cudaFree(x);
})");
  const auto sum = [](const Json& list, const char* field) {
    int total = 0;
    for (const Json& item : list) total += item[field].get<int>();
    return total;
  };
  CHECK(json["launches"].size() == kMostListedLaunches + 2);
  CHECK(sum(json["launches"], "count") == 10000);
  CHECK(sum(json["launches"], "global_store_requests") == 12500);
  CHECK(json["timeline"].size() == kMostTimelineEntries + 2);
  CHECK(sum(json["timeline"], "count") == 10000);
}

LONG_TEST_CASE(
    "a long run shows its progress and its findings, and keeps them when it is interrupted") {
  const Course course;
  write_file(course / "long.cu", R"(__global__ void overrun(int* x) {
  for (int i = 0; i < 1000; ++i) atomicAdd(x + (blockIdx.x == 0 ? 1 : 0), i);
}
int main() { int* x; cudaMalloc(&x, 4); cudaMemset(x, 0, 4); overrun<<<1 << 30, 32>>>(x); })");
  Command command = course.command({"run", course / "long.cu", "--json", course / "out.json"});
  command.arguments.insert(command.arguments.begin(),
                           {"sh", "-c", R"(echo $$ >"$0"; exec "$@")", course / "pid"});
  Process process(command);
  TimeBudget budget{300};
  bool sent = false;
  budget.while_waiting = [&] {
    const std::string& said = process.output();
    if (!sent && contains(said, "so far") && contains(said, "out-of-bounds"))
      sent = kill(std::stoi(read_file(course / "pid")), SIGINT) == 0;
  };
  CHECK(process.wait_for_end(budget).signal == SIGINT);
  const Json json = Json::parse(read_file(course / "out.json"));
  CHECK(json["verdict"] == "wrong");
  CHECK(json["findings"].at(0)["line"] == 2);
  CHECK_CONTAINS(json["problem"].get<std::string>(), "interrupted");
}

LONG_TEST_CASE("flags for nvcc reach it, from the command line and from the environment") {
  const Course course;
  write_file(course / "flags.cu", R"(#include <cstdio>
__global__ void set(int* x) { *x = 1; }
int main() {
  int* x; cudaMalloc(&x, 4);
  cudaStream_t other; cudaStreamCreate(&other);
  set<<<1, 1>>>(x);
  cudaMemsetAsync(x, 0, 4, other);
  cudaMemcpy(x, "abc", 4, cudaMemcpyHostToDevice);
  printf("value %d\n", VALUE);
})");
  const auto run_with = [&](const std::string& flags, const std::string& appended = "") {
    Command command = course.command({"run", course / "flags.cu", "--nvcc", flags});
    command.environment["NVCC_APPEND_FLAGS"] = appended;
    return run_to_end(command, 300);
  };
  CHECK_CONTAINS(run_with("-O3 -arch=sm_75 -lcublas", "-DVALUE=1").output, "value 1");
  const ProcessResult again = run_with("-O3 -arch=sm_75 -lcublas", "-DVALUE=2");
  CHECK_CONTAINS(again.output, "value 2");
  CHECK(again.exit_code == 0);
  CHECK_CONTAINS(run_with("--default-stream per-thread -D 'VALUE=(3 + 4)'").output, "race");
  CHECK_CONTAINS(run_with("-o a.out").output, "leave out -o");
  CHECK_CONTAINS(run_with("-O3;true").output, "is not allowed in a flag");
}

LONG_TEST_CASE("a launch function that keeps allocating gets a warning, and is still correct") {
  const CheckResult result = check(
      find_lab("1"),
      edited_sobel({{"const dim3 grid", "void* lost; cudaMalloc(&lost, 8); const dim3 grid"}}),
      simulated());
  CHECK(result.verdict == Verdict::Correct);
  CHECK(Json::parse(check_json(result))["warnings"].at(0)["kind"] == "leak");
  CHECK(check(find_lab("1"), edited_sobel({}), simulated()).warnings.empty());
}

}  // namespace warplab::testing
