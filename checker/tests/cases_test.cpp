// Numbered cases: `lab check --case`, each case's result, and what one check remembers for the
// next.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include "report/text/terminal.hpp"
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kClamp = "min(abs(sum), 255)";

CheckResult check_case(const std::string& lab_name, int number, const Changes& changes = {}) {
  CheckOptions options = simulated();
  options.only_case = number;
  const Lab& lab = find_lab(lab_name);
  return check_edited(lab, starter_file(lab), changes, options);
}

Json check_in(const Course& course, std::vector<std::string> flags, std::string* text = nullptr) {
  flags.insert(flags.begin(), {"check", "1", "--on", "simulator", "--json", course / "out.json"});
  const ProcessResult finished = course.lab(flags);
  if (text != nullptr) *text = finished.output;
  return Json::parse(read_file(course / "out.json"));
}

Json change_of(const Json& check, const std::string& kind) {
  for (const Json& change : check["since_previous"]["changes"]) {
    if (change["kind"] == kind) return change;
  }
  return {};
}

}  // namespace

TEST_CASE("the seed changes no case's number, and every target has an id of its own") {
  for (const Lab& lab : all_labs()) {
    INFO(lab.name);
    const NumberedCases cases = numbered_cases(lab, 1);
    const NumberedCases others = numbered_cases(lab, 2, 2);
    REQUIRE(others.size() > cases.size());
    for (size_t i = 0; i < cases.size(); ++i) CHECK(cases[i].spec.name == others[i].spec.name);
    CHECK_CONTAINS(error_from([&] { find_case(lab, cases, 999); }),
                   "from 1 to " + std::to_string(cases.size()));
    std::set<std::string> ids{""};
    for (const Target& target : lab.targets) CHECK(ids.insert(target.id).second);
  }
}

TEST_CASE("one case shows the inputs from which its expected output follows") {
  const CheckResult result =
      check_case("1", 3, {{kClamp, "x == 2 && y == 1 ? 7 : min(abs(sum), 255)"}});
  const CaseView view = required(result.case_view);
  const Excerpt& in = view.inputs.at(0);
  double sum = 0;
  for (int i = 0; i < 9; ++i)
    sum += view.settings.at(0).values[i] * in.values[in.index({1 + i % 3, i / 3, 0}, 0)];
  const size_t wrong = view.expected.index({2, 1, 0}, 0);
  CHECK(view.expected.values[wrong] == std::min(std::abs(sum), 255.0));
  CHECK(view.actual[wrong].value == 7);
  CHECK(view.actual[wrong].mark == Mark::Wrong);
  CHECK(result.cases == 1);
  for (const char* part : {"mask.weight", "expected out", " 7*", "trace 1", "--case 3"})
    CHECK_CONTAINS(shown(result), part);
}

LONG_TEST_CASE("a case of any shape fits a narrow terminal, and never completes a lab") {
  set_text_width(60);
  for (const auto& [lab, input] : {std::pair{"0", " y "},
                                   {"3", "taps.weight"},
                                   {"5", "map_x"},
                                   {"7", " in "},
                                   {"10", "b (part of"},
                                   {"13", "row_start"}}) {
    const CheckResult result = check_case(lab, 11);
    const std::string text = verdict_text(result, Style());
    CHECK(result.verdict == Verdict::Correct);
    CHECK_FALSE(result.complete());
    CHECK_CONTAINS(text, input);
    for (const std::string& line : split(text.substr(text.find("These are")), '\n'))
      CHECK_MESSAGE(columns_of(line) <= 60, text);
  }
  set_text_width(std::nullopt);
}

TEST_CASE("what a kernel prints is grouped by case, and the failing case's text is shown") {
  const CheckResult result =
      check(find_lab("1"),
            edited_sobel(
                {{"int sum = 0;",
                  R"(int sum = in.width == 37; if (x + y == 0) printf("width %d\n", in.width);)"}}),
            simulated());
  for (const CaseResult& one : result.case_results)
    CHECK(one.printed == "width " + std::to_string(std::stoi(one.name)) + "\n");
  const std::string text = check_text(result, Style());
  CHECK_CONTAINS(text, "(37×1, small weights):\n    width 37\n");
  CHECK_FALSE(contains(text, "width 1\n"));
}

LONG_TEST_CASE("with every_case, a crash in one case costs only that case") {
  CheckOptions options = simulated();
  options.every_case = true;
  const auto results_with = [&](const std::string& host_code) {
    return check(find_lab("1"),
                 edited_sobel({{"const dim3 grid(", host_code + " const dim3 grid("}}), options);
  };
  const CheckResult crashing = results_with("if (in.width == 2) abort();");
  CHECK(crashing.verdict == Verdict::Crashed);
  CHECK(crashing.failed_cases() == 1);
  CHECK(crashing.case_results.size() == numbered_cases(find_lab("1"), 0).size());
  CHECK(crashing.targets[0].value.has_value());
  const GroupResult tiny = result_of(CaseGroup::Tiny, crashing.case_results);
  CHECK(tiny.passed == tiny.cases - 1);

  const CheckResult stale = results_with(
      "static int last = 0; const int before = last; last = in.width * 100 + in.height; if (before "
      "== last && in.width == 2) return;");
  const GroupResult repeated = result_of(CaseGroup::Repeated, stale.case_results);
  CHECK(repeated.passed == repeated.cases - 1);
  CHECK(result_of(CaseGroup::Tiny, stale.case_results).passed == tiny.cases);
}

LONG_TEST_CASE(
    "a failing seed stays until all cases pass, and each check is compared with the last") {
  const Course course;
  const fs::path kernel = course / "labs/01-naive-sobel/kernel.cu";
  const Lab& lab = find_lab("1");
  write_file(kernel, edited(starter_file(lab), {{kClamp, "abs(sum)"}}));
  const Json failed = check_in(course, {"--seed", "4000000"});
  CHECK(failed["since_previous"].is_null());
  const std::string number = failed["findings"][0]["case"].dump();
  const Json alone = check_in(course, {"--case", number});
  CHECK(alone["seed"] == 4'000'000);
  CHECK(alone["case_values"]["marks"].dump().find("wrong") != std::string::npos);

  write_file(kernel, read_file(starter_file(lab)));
  CHECK(check_in(course, {"--case", number})["verdict"] == "correct");
  CHECK_CONTAINS(course.lab({"list"}).output, "not checked since");
  const Json fixed = check_in(course, {});
  CHECK(fixed["seed"] == 4'000'000);
  CHECK(fixed["since_previous"]["verdict"] == "wrong");

  write_file(kernel, read_file(reference_file(lab)));
  std::string text;
  const Json faster = check_in(course, {}, &text);
  CHECK(faster["seed"] != 4'000'000);
  CHECK(change_of(faster, "time")["before"] == fixed["speed"]["time_us"]);
  CHECK(change_of(faster, "time")["after"] == faster["speed"]["time_us"]);
  CHECK(change_of(faster, "target")["before"] == fixed["targets"][0]["value"]);
  CHECK(change_of(faster, "counter")["better"] == true);
  CHECK_CONTAINS(text, "the target is now met");

  INFO("a time that was measured is not compared with an estimate");
  const fs::path history = course / ".warplab/history.json";
  write_file(history, replace_all(read_file(history), "estimated for", "measured on"));
  write_file(kernel, read_file(starter_file(lab)));
  const Json slower = check_in(course, {});
  CHECK(change_of(slower, "time").is_null());
  CHECK(change_of(slower, "target")["better"] == false);

  for (const auto& [stored, words] :
       {std::pair{"{\"format\": 2}", "later release"}, {"[", "damaged"}}) {
    write_file(history, stored);
    CHECK_CONTAINS(check_in(course, {"--case", "1"})["notes"].dump(), words);
    CHECK(read_file(history) == stored);
  }
}

}  // namespace warplab::testing
