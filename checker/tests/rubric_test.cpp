// Rubrics, and the points that they give.
#include "instructor/grading/rubric.hpp"
#include "instructor/grading/grade.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

std::string complaint_about(const std::string& text) {
  return error_from([&] { parse_rubric(text, "r.toml", find_lab("1")); });
}

// One target of two, and four times the starter where sixteen times would earn all.
Record halfway(const char* basis) {
  Record record{"", "correct", "", {}, {{"a", true}, {"b", false}}, true};
  record.speed_basis = basis;
  record.speedup_vs_starter = 4;
  record.speedup_vs_reference = 0.9 / 4;
  return record;
}

double score_of(const std::optional<Record>& record, Basis basis, const ClassMember& member = {}) {
  Scoring scoring;
  scoring.basis = basis;
  scoring.late_penalty = 0.25;
  const Grade grade = grade_of(member, record, scoring);
  CHECK(grade.score.has_value() == (grade.verdict != kUngraded));
  return grade.score.value_or(-1);
}

Scoring scoring_in(const std::string& text) {
  return parse_rubric(text, "", find_lab("1")).scoring;
}

}  // namespace

TEST_CASE("a mistake in a rubric is named with its line") {
  CHECK_CONTAINS(complaint_about("[weights]\n\ncorectness = 1"),
                 "r.toml:3: there is no key \"weights.corectness\"");
  CHECK_CONTAINS(complaint_about("\n[wieghts]\nspeed = 1"),
                 "r.toml:2: there is no key \"wieghts\"");
  CHECK(complaint_about("out_of = \"ten\"") ==
        "r.toml:1: out_of must be a number from 0.01 to 1000000");
  CHECK_CONTAINS(complaint_about("weights.speed = nan"), "r.toml:1: weights.speed must be");
  CHECK_CONTAINS(complaint_about("cases.rounds = 1.5"), "must be a whole number");
  CHECK_CONTAINS(complaint_about("speed.basis = \"guess\""), "one of \"auto\"");
  CHECK_CONTAINS(complaint_about("cases.sizes = [[4, 4, 4]]"), "4×4×4 is not");
  CHECK_CONTAINS(complaint_about("cases.sizes = [640, 480]"), "a list of sizes");
  CHECK_CONTAINS(complaint_about("[late]\ndue = \"3/1/2026\""),
                 "r.toml:2: late.due must be a date");
  CHECK_CONTAINS(complaint_about("late.due = \"2026-02-30\""), "late.due must be a date");
  CHECK_CONTAINS(complaint_about("[late.due]\n4 = 2026-03-01"), "has a date for lab 1");
  CHECK_CONTAINS(complaint_about("late.per_day = 10"), "must be a number from 0 to 1");
  CHECK_CONTAINS(complaint_about("credit.groups.huge = 1"), "credit.groups.tiny");
  CHECK_CONTAINS(complaint_about("gradescope.visibility = \"later\""), "\"after_due_date\"");
  CHECK_CONTAINS(complaint_about("out_of = 9\nwritten_points = 9"), "r.toml:2: written_points");
  CHECK_CONTAINS(complaint_about("out_of = 1\nout_of 2"), "r.toml:2: ");
  CHECK_CONTAINS(complaint_about("bonus = 1\nformat = 2"), "r.toml:2: this warplab reads rubrics");
}

TEST_CASE("the guide's rubric is the default one") {
  const std::string guide = read_file(course_folder() / "docs/rubric.md");
  const size_t start = guide.find("```toml\n") + 8;
  const Rubric rubric =
      parse_rubric(guide.substr(start, guide.find("```", start) - start), "guide", find_lab("1"));
  const auto figures = [](const Rubric& r) {
    const Scoring& s = r.scoring;
    return std::tuple(s.out_of, s.correctness, s.targets, s.speed, s.basis, s.full_at,
                      s.late_penalty, r.settings.seed, r.settings.rounds, r.settings.memory_mb,
                      r.settings.disk_mb, r.settings.seconds, r.slurm.at_once, r.slurm.per_task,
                      s.written_points, s.late.due, s.late.per_day, s.late.grace_days,
                      s.late.max_penalty, s.credit.groups, s.credit.starter,
                      s.credit.failing_targets, r.settings.every_case, r.gradescope_visibility);
  };
  CHECK((figures(rubric) == figures(Rubric())));
}

TEST_CASE("an estimate earns points only where the rubric asks") {
  CHECK(score_of(halfway("estimated"), Basis::None) == 80);
  CHECK(score_of(halfway("estimated"), Basis::Estimated) == 48 + 16 + 10);
  CHECK(score_of(halfway("measured"), Basis::Measured) == 48 + 16 + 10);
  CHECK(score_of(halfway("estimated"), Basis::Measured) == -1);
  CHECK(speed_share(0.5, 0.1, 0.9) == 0);
  CHECK(speed_share(9, 1.2, 0.9) == 1);
  ClassMember late;
  late.lateness.kind = Lateness::Kind::Late;
  CHECK(score_of(halfway(""), Basis::None, late) == 60);
}

TEST_CASE("a due date is TOML's own or text, for every lab or for each") {
  CHECK(scoring_in("late.due = 2026-03-01").late.due == "2026-03-01");
  CHECK(scoring_in("late.due = 2026-03-01T17:00:00-05:00").late.due == "2026-03-01T17:00:00-05:00");
  CHECK(scoring_in("[late.due]\n0 = 2026-02-01\n01 = \"2026-03-01 17:00\"").late.due ==
        "2026-03-01 17:00");
}

TEST_CASE("a failing kernel earns the groups of cases that it passes, if the rubric asks") {
  Record record{"", "wrong", "", {}, {{"a", true}, {"b", false}}, true};
  record.groups = {{"tiny", 4, 3}, {"ordinary", 9, 9}, {"large", 2, 2}};
  const std::string groups = "credit.groups = {tiny = 1, ordinary = 3, large = 2, repeated = 5}\n";
  CHECK(grade_of({}, record, Scoring()).score == 0);
  CHECK(grade_of({}, record, scoring_in(groups)).score == 50);
  CHECK(grade_of({}, record, scoring_in(groups + "credit.failing_targets = 0.5")).score == 60);
  record.groups[0].passed = 4;
  CHECK(grade_of({}, record, scoring_in(groups)).score == 0);
  record.verdict = "correct";
  CHECK(grade_of({}, record, scoring_in(groups)).score == 80);
}

TEST_CASE("our failures are ungraded, and the student's are zero") {
  CHECK(score_of(std::nullopt, Basis::None) == -1);
  CHECK(score_of(Record{"the disk is full"}, Basis::None) == -1);
  CHECK(score_of(Record{"", "unsupported", "It lacks wmma."}, Basis::None) == -1);
  Record uncounted = halfway("measured");
  uncounted.targets_judged = false;
  CHECK(score_of(uncounted, Basis::Measured) == -1);
  for (const char* verdict : {"wrong", "compile-error", "crashed", "timeout"})
    CHECK(score_of(Record{"", verdict}, Basis::Measured) == 0);
}

}  // namespace warplab::testing
