// Traces against known answers, read from the JSON as another program would read them.
#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "judge/cases/case_list.hpp"
#include "report/trace/trace_json.hpp"
#include "report/trace/trace_text.hpp"
#include "support/json.hpp"
#include "tests/trace_helpers.hpp"

namespace warplab::testing {
namespace {

fs::path known_program() { return program_file("traced.cu"); }
fs::path mistakes_program() { return program_file("traced_mistakes.cu"); }

Json json_of(const TraceResult& result) { return Json::parse(trace_json(result)); }
Json known_trace(const TraceChoice& choice) { return json_of(trace_file(known_program(), choice)); }
Json mistake_trace(const std::string& name, const TraceChoice& choice = {}) {
  return json_of(trace_file(mistakes_program(), choice, {name}));
}

std::vector<Json> steps_at(const Json& trace, const std::string& name) {
  std::vector<Json> steps;
  for (const Json& step : trace.at("steps")) {
    if (step.at("line") == line_named(step.at("file").get<std::string>(), name))
      steps.push_back(step);
  }
  return steps;
}

Json only_step_at(const Json& trace, const std::string& name) {
  const std::vector<Json> steps = steps_at(trace, name);
  REQUIRE_MESSAGE(steps.size() == 1, name);
  return steps[0];
}

std::vector<uint32_t> masks_at(const Json& trace, const std::string& name) {
  std::vector<uint32_t> masks;
  for (const Json& step : steps_at(trace, name)) masks.push_back(step.at("active"));
  return masks;
}

// What `value` gives for each of those lanes, and null for the others.
Json per_lane(const std::function<Json(int)>& value, uint32_t lanes = ~0U) {
  Json values = Json::array();
  for (int lane = 0; lane < 32; ++lane)
    values.push_back(has_bit(lanes, lane) ? value(lane) : Json());
  return values;
}

Json in_every_lane(const Json& value) {
  return per_lane([&](int /*lane*/) { return value; });
}

// The step that a finding's "at" or "other_at" names.
const Json& marked_step(const Json& trace, const char* side) {
  const Json& mark = trace.at("findings").at(0).at(side);
  const Json& warp = mark.at("in_other") == true ? trace.at("other") : trace;
  return warp.at("steps").at(mark.at("step").get<size_t>() - warp.at("first_step").get<size_t>());
}

using Masks = std::vector<uint32_t>;

}  // namespace

TEST_CASE("a trace has the active lanes of each branch and each iteration") {
  const Json trace = known_trace({});
  CHECK(trace["kernel"] == "branches");
  CHECK(trace["block"] == Json{0, 0, 0});
  CHECK(trace["warp"] == 0);
  CHECK(trace["verdict"] == "correct");
  CHECK(masks_at(trace, "return") == Masks{});
  CHECK(masks_at(trace, "odd") == Masks{0xAAAA'AAAA});
  CHECK(masks_at(trace, "even") == Masks{0x5555'5555});
  CHECK(masks_at(trace, "joined") == Masks{0xFFFF'FFFF});
  CHECK(masks_at(trace, "sum") == Masks{0xEEEE'EEEE, 0xCCCC'CCCC, 0x8888'8888});
  CHECK(masks_at(trace, "one-line if") == Masks{0xFFFF'FFFF, 0x20F});
  CHECK(trace["steps"].back() == only_step_at(trace, "result"));

  CHECK(only_step_at(trace, "bool")["values"]["value"] == in_every_lane(nullptr));
  CHECK(only_step_at(trace, "bool")["values"]["is_odd"] == per_lane([](int i) { return i % 2; }));
  CHECK(only_step_at(trace, "joined")["values"]["value"] ==
        per_lane([](int i) { return i % 2 == 1 ? 3 * i : -i; }));
  // A lane that has left the loop keeps its sum, and no longer has the body's variable.
  const Json second = steps_at(trace, "sum").at(1)["values"];
  CHECK(second["sum"] == per_lane([](int i) { return std::array{0, 1, 3, 3}[i % 4]; }));
  CHECK(second["square"] == per_lane([](int) { return 1; }, 0xCCCC'CCCC));
  const Json last = only_step_at(trace, "result")["values"];
  CHECK(last["sum"] ==
        per_lane([](int i) { return i < 4 || i == 9 ? 100 : std::array{0, 1, 3, 8}[i % 4]; }));
  CHECK_FALSE(last.contains("i"));
}

TEST_CASE("a trace shows a partial warp, and lanes that return early") {
  const Json trace = known_trace({1, {}, 1});
  CHECK(trace["steps"][0]["active"] == 0xFFF);
  CHECK(only_step_at(trace, "bool")["values"]["lane"] == per_lane([](int i) { return i; }, 0xFFF));
  CHECK(masks_at(trace, "return") == Masks{0xF00});
  CHECK(masks_at(trace, "odd") == Masks{0xAA});
  CHECK(masks_at(trace, "result") == Masks{0xFF});
  CHECK(only_step_at(trace, "result")["accesses"][0]["offsets"] ==
        per_lane([](int i) { return 4 * (32 + i); }, 0xFF));
}

TEST_CASE("a trace shows values of each type, and follows calls") {
  const Json trace = known_trace({2});
  Json values = only_step_at(trace, "typed")["values"];
  CHECK(values["own"] == per_lane([](int i) { return "numbers+" + std::to_string(2 * i); }));
  CHECK(values["point.id"] == in_every_lane(9));
  CHECK(values["point.at[1]"] == in_every_lane(2.5));
  CHECK(values["pair.x"] == in_every_lane(0.1));
  CHECK(values["pair.y"] == per_lane([](int i) { return 0.25 * (2 * i + 1); }));
  CHECK(values["byte"] == per_lane([](int i) { return (250 + i) % 256; }));
  CHECK(values["wide"] == per_lane([](int i) { return -5'000'000'000LL * i; }));
  CHECK(values["third"] == per_lane([](int i) { return i / 3.0; }));
  CHECK(values["small"] == per_lane([](int i) { return 0.5 * i; }));
  CHECK(values["slots[0]"] == in_every_lane(nullptr));
  CHECK(values["slots[1]"] == per_lane([](int i) { return 10 * (i % 4 + 1); }));
  CHECK_FALSE(values.contains("product"));
  Json constant = only_step_at(trace, "typed")["accesses"].at(0);
  CHECK(constant["space"] == "constant");
  CHECK(constant["addresses"] == 4);

  // The deepest call returns first, and each call has its own `n`.
  const std::vector<Json> products = steps_at(trace, "product");
  REQUIRE(products.size() == 3);
  CHECK(masks_at(trace, "product") == Masks{0x2108'4210, 0x318C'6318, 0x39CE'739C});
  CHECK(products[0]["function"] == "factorial");
  CHECK(products[0]["values"]["n"][4] == 2);
  CHECK(products[2]["values"]["n"][4] == 4);
  CHECK(products[2]["values"]["rest"][4] == 6);
  CHECK(products[2]["values"]["rest"][3] == 2);

  values = only_step_at(trace, "inlined")["values"];
  CHECK(values["point.at[0]"] == in_every_lane(1.5));
  CHECK(values["result"] == in_every_lane(5));
  CHECK_FALSE(values.contains("lane"));
  CHECK(steps_at(trace, "called").back()["values"]["product"] ==
        per_lane([](int i) { return std::array{1, 1, 2, 6, 24}[i % 5]; }));
  CHECK(only_step_at(trace, "shadowed")["values"]["lane"] == in_every_lane(7));
  CHECK(trace["steps"].back()["values"]["lane"] == per_lane([](int i) { return i; }));
}

TEST_CASE("a trace follows barriers and shuffles, in the block and the warp that were chosen") {
  const TraceResult result = trace_file(known_program(), {3, {{2, 1, 0}}, 1});
  const Json trace = json_of(result);
  CHECK(trace["block"] == Json{2, 1, 0});
  CHECK(only_step_at(trace, "barrier")["barrier"] == true);
  CHECK(only_step_at(trace, "fill")["barrier"] == false);
  CHECK(only_step_at(trace, "reversed")["values"]["total"] ==
        per_lane([](int i) { return 231 - i; }));
  const std::vector<Json> shuffles = steps_at(trace, "shuffle");
  REQUIRE(shuffles.size() == 5);
  CHECK(shuffles[0]["values"]["total"] ==
        per_lane([](int i) { return (231 - i) + (231 - (i < 16 ? i + 16 : i)); }));
  CHECK(shuffles[4]["values"]["total"][0] == 32 * 200 + 31 * 32 / 2);
  CHECK(masks_at(trace, "atomic") == Masks{0xFFFF'FFFF, 1});
  CHECK(trace["steps"].back()["accesses"][0]["kind"] == "atomic");

  const std::vector<SharedStore> stores = required(result.trace).warps[0].shared_stores;
  REQUIRE(stores.size() == 64);
  for (const SharedStore& store : stores) {
    CHECK(std::get<int64_t>(store.values.at(0)) == 200 + store.element);
    CHECK(store.thread == store.element);
    CHECK(store.step <= only_step_at(trace, "barrier")["step"].get<int64_t>());
  }
}

TEST_CASE("a trace's sectors and wavefronts are those of the optimized kernel") {
  const Json trace = known_trace({4});
  // A loop on one line has a step per iteration, and one more for the test that ends it.
  const std::vector<Json> rows = steps_at(trace, "rows");
  REQUIRE(rows.size() == 33);
  CHECK(rows[7]["values"]["row"] == in_every_lane(7));
  CHECK(rows[7]["accesses"][0]["offsets"] == per_lane([](int i) { return 4 * (32 * 7 + i); }));
  CHECK(rows[7]["accesses"][0]["sectors"] == 4);
  CHECK(rows[7]["accesses"][1]["wavefronts"] == 1);

  Json access = only_step_at(trace, "column")["accesses"].at(0);
  CHECK(access["wavefronts"] == 32);
  CHECK(access["fewest_wavefronts"] == 1);
  CHECK(access["values"][0] == per_lane([](int i) { return 0.25 * (32 * i + 5); }));

  // Alone, each of these four loads would have a 4-way conflict. The compiler makes them one.
  const Json merged = only_step_at(trace, "merged")["accesses"];
  REQUIRE(merged.size() == 4);
  for (const Json& part : merged) {
    CHECK(part["optimized"] == "changed");
    CHECK(part["optimized_bytes"] == 16);
    CHECK(part["wavefronts"] == part["fewest_wavefronts"]);
  }

  access = only_step_at(trace, "spread")["accesses"].at(0);
  CHECK(access["optimized"] == "same");
  CHECK(access["sectors"] == 32);
  CHECK(access["fewest_sectors"] == 4);
  CHECK(only_step_at(trace, "again")["accesses"][0]["optimized"] == "removed");
}

TEST_CASE("lanes that leave a loop, a switch or a function early are not shown on later lines") {
  const Json trace = known_trace({6});
  CHECK(masks_at(trace, "after continue") == Masks{0xFFFF'0000});
  CHECK(masks_at(trace, "falls through") == Masks{0x2222'2222});
  CHECK(masks_at(trace, "default") == Masks{0xEEEE'EEEE});
  CHECK(masks_at(trace, "in range") == Masks{0x01FF'FFF0});
  CHECK(trace["steps"].back()["values"]["x"] ==
        per_lane([](int i) { return i / 16 + std::array{10, 50, 30, 30}[i % 4]; }));
  CHECK(trace["steps"].back()["values"]["inside"] ==
        per_lane([](int i) { return std::clamp(i - 4, 0, 20); }));
}

TEST_CASE("a long trace is cut, says so, and any part of it can be chosen") {
  const TraceResult start = trace_file(known_program(), {5});
  CHECK(json_of(start)["steps"].size() == kUsualTraceSteps);
  CHECK(json_of(start)["total_steps"] == 6004);
  const std::string text = trace_text(start, {"trace x.cu"}, TraceLength::Short, {});
  CHECK_CONTAINS(text, "steps 1 to 14 of 6004");
  CHECK_CONTAINS(text, "trace x.cu --launch 5 --block 0 --warp 0 --from 15");
  CHECK(split(text, '\n').size() < 45);

  const Json later = known_trace({5, {}, {}, 5004, 3});
  REQUIRE(later["steps"].size() == 3);
  CHECK(later["steps"][0]["step"] == 5004);
  CHECK(later["steps"][0]["values"]["i"] == in_every_lane(2500));
  CHECK(later["steps"][0]["values"]["sum"] == in_every_lane(2500 * 2501 / 2));
}

TEST_CASE("a choice that does not exist gets an error that says what does") {
  const auto error_for = [](const TraceChoice& choice) {
    return error_from([&] { trace_file(known_program(), choice); });
  };
  CHECK_CONTAINS(error_for({7}), "launches 1 to 6");
  CHECK_CONTAINS(error_for({3, {{0, 2, 0}}}), "the last block is 2,1,0");
  CHECK_CONTAINS(error_for({1, {}, 2}), "has 44 threads, so the last warp is 1");
  CHECK_CONTAINS(error_for({5, {}, {}, 6005}), "only 6004 steps");
}

TEST_CASE("a trace opens at the first finding, in whichever launch, block and step that is") {
  const Json trace = mistake_trace("overrun", {{}, {}, {}, {}, 100});
  CHECK(trace["kernel"] == "shift");
  CHECK(trace["launch"] == 2);
  CHECK(trace["block"] == Json{7, 0, 0});
  CHECK(trace["warp"] == 3);
  CHECK(trace["first_step"] > 1800);
  CHECK(trace["findings"][0]["at"]["lane"] == 31);
  const Json& step = marked_step(trace, "at");
  CHECK(step == only_step_at(trace, "overrun"));
  CHECK(step["step"] == trace["opens_at"]);
  CHECK(step["accesses"][0]["stray"] == 0x8000'0000);
  CHECK(step["accesses"][0]["offsets"][31] == 4096);
  CHECK(step["accesses"][0]["values"][0][31] == nullptr);
}

TEST_CASE("a trace of a race has both sides, each in the iteration that races") {
  const Json trace = mistake_trace("loop");
  CHECK(trace["findings"][0]["kind"] == "race");
  CHECK(trace["warp"].get<int>() + trace["other"]["warp"].get<int>() == 1);
  for (const char* side : {"at", "other_at"}) {
    const Json& step = marked_step(trace, side);
    const bool writes = step["line"] == line_named(mistakes_program(), "overwrite");
    CHECK((writes || step["line"] == line_named(mistakes_program(), "take")));
    CHECK(step["values"]["round"][0] == (writes ? 1 : 0));
  }
  CHECK(marked_step(trace, "at")["line"] != marked_step(trace, "other_at")["line"]);
}

TEST_CASE("with no launch there is no trace, and the finding says why") {
  const TraceResult result = trace_file(mistakes_program(), {}, {"nothing"});
  CHECK(json_of(result)["steps"] == Json::array());
  CHECK(json_of(result)["findings"][0]["kind"] == "invalid-launch");
  CHECK_CONTAINS(trace_text(result, {}, TraceLength::Short, {}), "no kernel was launched");
}

TEST_CASE("a lab's trace opens at the thread that stored the first wrong output") {
  const fs::path file = scratch_file("wrong_at_700.cu", R"(#include "problem.hpp"
__global__ void add(float a, const float* x, const float* y, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0;
}
__global__ void finish(float a, const float* x, const float* y, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float extra = i == 700 ? 1000 : 0;
  out[i] = a * x[i] + y[i] + extra;  // at: wrong
}
void prepare(int) {}
void launch(float a, const float* x, const float* y, float* out, int n) {
  add<<<(n + 255) / 256, 256>>>(a, x, y, out, n);
  finish<<<(n + 255) / 256, 256>>>(a, x, y, out, n);
}
)");
  const Json trace = json_of(trace_lab(find_lab("0"), load_source(file), {}, {}));
  CHECK(trace["kernel"] == "finish");
  CHECK(trace["launches"] == Json{"add", "finish"});
  CHECK(trace["block"] == Json{2, 0, 0});
  CHECK(trace["warp"] == 5);
  CHECK(trace["findings"][0]["kind"] == "wrong-output");
  CHECK(trace["findings"][0]["at"]["lane"] == 28);
  CHECK(marked_step(trace, "at") == only_step_at(trace, "wrong"));
  CHECK(marked_step(trace, "at")["values"]["extra"][28] == 1000);
}

LADDER_TEST_CASE("each lab's reference can be traced, with its variables and its accesses") {
  for (const Lab& lab : labs_under_test()) {
    CAPTURE(lab.name);
    CheckOptions options;
    options.only_case = static_cast<int>(small_cases(lab, 0).size() / 2);
    const Json trace = json_of(trace_lab(lab, load_source(reference_file(lab)), options, {}));
    CHECK(trace["verdict"] == "correct");
    CHECK(trace["case"] == required(options.only_case));
    CHECK(trace["end"] == "exited");
    int known_values = 0;
    int accesses = 0;
    for (const Json& step : trace["steps"]) {
      for (const Json& values : step["values"]) known_values += values[0].is_null() ? 0 : 1;
      for (const Json& access : step["accesses"]) accesses += access["stray"] == 0 ? 1 : 0;
    }
    CHECK(known_values > 10);
    CHECK(accesses > 0);
  }
}

TEST_CASE("lab trace writes its JSON and its page, and refuses flags that make no sense") {
  const Course course;
  const std::string program = known_program();
  const ProcessResult traced =
      course.lab({"trace", program, "--launch", "3", "--block", "1,1", "--json", course / "t.json",
                  "--html", course / "t.html"});
  CHECK(traced.exit_code == 0);
  CHECK_CONTAINS(traced.output, "exchange: warp 0 of block (1, 1), threads 0 to 31");
  CHECK(Json::parse(read_file(course / "t.json"))["block"] == Json{1, 1, 0});
  CHECK_CONTAINS(read_file(course / "t.html"), "<title>Trace of exchange</title>");

  const std::vector<std::pair<std::vector<std::string>, std::string>> refused{
      {{"trace", program, "--block", "1,x"}, "as X, X,Y or X,Y,Z"},
      {{"trace", program, "--block", "1,2,3,4"}, "as X, X,Y or X,Y,Z"},
      {{"trace", program, "--steps", "20001"}, "at most 20000 steps"},
      {{"trace", program, "--case", "1"}, "are for labs"},
      {{"trace", "missing.cu"}, "there is no file missing.cu"},
      {{"trace", "0", "--case", "999"}, "999"}};
  for (const auto& [arguments, message] : refused) {
    const ProcessResult result = course.lab(arguments);
    CHECK(result.exit_code == 2);
    CHECK_CONTAINS(result.output, message);
  }
}

}  // namespace warplab::testing
