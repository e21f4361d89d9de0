#include "report/grades/gradescope_json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

#include "report/grades/class_text.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

Json gradescope_results(double score, const std::string& output, Json tests,
                        const GradescopeOptions& options) {
  // A test's own setting beats the top one, so each needs it too.
  for (Json& test : tests) test["visibility"] = options.visibility;
  return {{"score", score},
          {"output", output},
          {"output_format", "text"},
          {"visibility", options.visibility},
          {"stdout_visibility", "hidden"},
          {"tests", tests}};
}

}  // namespace

std::string ungraded_gradescope_json(const std::string& reason, const GradescopeOptions& options) {
  const double score = options.earlier_score.value_or(0);
  const std::string output = fmt::format(
      "This submission is ungraded. {}\n{}\n", trim(reason),
      score > 0 ? fmt::format("Your best earlier score, {}, is kept.", points_text(score))
                : "Gradescope shows 0 because it needs a number, but that "
                  "is not your grade. Submit again, "
                  "or tell your instructor.");
  const Json test{{"name", "ungraded"}, {"score", score}, {"status", "failed"}, {"output", output}};
  Json results = gradescope_results(score, output, Json::array({test}), options);
  results["extra_data"] = {{"ungraded", true}};
  return dump(results);
}

std::string gradescope_json(const Grade& grade, const Plan& plan,
                            const GradescopeOptions& options) {
  if (!grade.score) return ungraded_gradescope_json(grade.problem, options);
  std::vector<std::string> lines{score_words(grade, plan)};
  for (const std::string& remark : remark_words(grade, plan)) lines.push_back(remark);
  if (plan.scoring.penalizes_lateness() && grade.lateness.kind == Lateness::Kind::Unknown)
    lines.emplace_back("Gradescope gave no due date or no time, so no late penalty was applied.");
  lines.push_back(grade.record.text);
  const Json tests = json_list(grade.parts, [](const ScorePart& part) -> Json {
    return {{"name", part.name},
            {"score", part.earned},
            {"max_score", part.possible},
            {"status", part.earned >= part.possible ? "passed" : "failed"},
            {"output", part_words(part)}};
  });
  Json results = gradescope_results(*grade.score, join(lines, "\n"), tests, options);
  results["leaderboard"] = Json::array();
  // A leaderboard has no visibility of its own, and would show who is correct.
  if (!grade.record.speed_basis.empty() && !grade.record.counters_unreliable &&
      options.visibility == "visible") {
    results["leaderboard"].push_back(
        {{"name", fmt::format("Speed against the reference ({})", grade.record.speed_basis)},
         {"value", std::round(grade.record.speedup_vs_reference * 1000) / 1000}});
  }
  return dump(results);
}

}  // namespace warplab
