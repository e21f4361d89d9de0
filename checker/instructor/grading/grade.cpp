#include "instructor/grading/grade.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "report/grades/score_words.hpp"

namespace warplab {
namespace {

using Parts = std::vector<ScorePart>;

double to_hundredths(double points) { return std::round(points * 100) / 100; }

double sum_of(const Parts& parts) {
  double sum = 0;
  for (const ScorePart& part : parts) sum += part.earned;
  return sum;
}

// Why the check gives no score, or "".
std::string obstacle(const PlannedSubmission& submission, const std::optional<Record>& record,
                     const Scoring& scoring) {
  if (!submission.problem.empty()) return submission.problem;
  if (!record) return ungraded_words(Ungraded::NotChecked);
  if (!record->failure.empty()) return ungraded_words(Ungraded::CheckFailed) + record->failure;
  if (record->verdict == "unsupported") return record->problem;
  if (record->verdict != "correct") return "";
  if (scoring.targets > 0 && !record->targets.empty() && !record->targets_judged)
    return ungraded_words(Ungraded::TargetsNotCounted);
  const bool has_speed =
      record->speed_basis == (scoring.basis == Basis::Measured ? "measured" : "estimated");
  const bool needs_speed = scoring.basis == Basis::Measured ||
                           (scoring.basis == Basis::Estimated && !record->counters_unreliable);
  return scoring.speed > 0 && needs_speed && !has_speed ? ungraded_words(Ungraded::NoSpeed) : "";
}

// One part, or one per group of cases that both the rubric and the lab have.
Parts correctness_parts(const Record& record, const Scoring& scoring) {
  const bool correct = record.verdict == "correct";
  const auto passes = [](const RecordedGroup& group) { return group.passed == group.cases; };
  // If no case shows the failure, the groups say nothing about how much of the kernel is right.
  const bool groups_tell = !std::all_of(record.groups.begin(), record.groups.end(), passes);
  Parts parts;
  double weights = 0;
  for (const RecordedGroup& group : record.groups) {
    const auto weight = scoring.credit.groups.find(group.name);
    if (weight == scoring.credit.groups.end() || weight->second == 0) continue;
    const bool earns = correct || (groups_tell && passes(group));
    parts.push_back({group_part_name(group), earns ? weight->second : 0, weight->second});
    weights += weight->second;
  }
  for (ScorePart& part : parts) {
    part.earned *= scoring.correctness / weights;
    part.possible *= scoring.correctness / weights;
  }
  if (parts.empty())
    parts.push_back({"correctness", correct ? scoring.correctness : 0, scoring.correctness});
  return parts;
}

Parts checked_parts(const Record& record, const Scoring& scoring) {
  const bool correct = record.verdict == "correct";
  Parts parts = scoring.correctness > 0 ? correctness_parts(record, scoring) : Parts();
  const auto add = [&](const std::string& name, double weight, double share) {
    if (weight > 0) parts.push_back({name, weight * share, weight});
  };
  for (const RecordedTarget& target : record.targets) {
    const double share = !target.met ? 0 : correct ? 1 : scoring.credit.failing_targets;
    add(target_part_name(target, share),
        scoring.targets / static_cast<double>(record.targets.size()), share);
  }
  const double speed =
      correct ? speed_share(record.speedup_vs_starter, record.speedup_vs_reference, scoring.full_at)
              : 0;
  if (scoring.basis == Basis::Measured) add("measured speed", scoring.speed, speed);
  if (scoring.basis == Basis::Estimated)
    add("estimated speed", scoring.speed, record.counters_unreliable ? 0 : speed);

  double weights = 0;
  for (const ScorePart& part : parts) weights += part.possible;
  for (ScorePart& part : parts) {
    part.earned *= (scoring.out_of - scoring.written_points) / weights;
    part.possible *= (scoring.out_of - scoring.written_points) / weights;
  }
  return parts;
}

// The share that is lost. Nothing if that depends on a number of days that is not known.
std::optional<double> late_share(const Lateness& lateness, const Scoring& scoring) {
  const LatePolicy& policy = scoring.late;
  if (!lateness.is_late() || !scoring.penalizes_lateness()) return 0;
  if (lateness.days == 0 && (policy.per_day > 0 || policy.grace_days > 0)) return std::nullopt;
  const int days = std::max(lateness.days, 1) - policy.grace_days;
  return days > 0 ? std::min(policy.max_penalty, scoring.late_penalty + policy.per_day * days) : 0;
}

// Adds the parts that the code earns, or else sets the grade's problem.
void score_the_code(Grade& grade, const Scoring& scoring) {
  Parts parts = checked_parts(grade.record, scoring);
  const double most = scoring.credit.starter * (scoring.out_of - scoring.written_points);
  if (grade.submission.is_starter && sum_of(parts) > most + 1e-9)
    parts.push_back({"the starter is unchanged", most - sum_of(parts)});

  const std::optional<double> lost = late_share(grade.lateness, scoring);
  if (!lost && sum_of(parts) > 0 && !grade.adjustment.score) {
    grade.problem = ungraded_words(Ungraded::DaysLateUnknown);
    return;
  }
  if (const double share = lost.value_or(0); share > 0 && !grade.adjustment.score)
    parts.push_back({late_part_name(grade.lateness, share), -sum_of(parts) * share});
  grade.parts = std::move(parts);
}

void apply_adjustment(Grade& grade, const Scoring& scoring) {
  const Adjustment& adjustment = grade.adjustment;
  Parts& parts = grade.parts;
  if (adjustment.score)
    parts.push_back({manual_part_name(*adjustment.score), *adjustment.score - sum_of(parts)});
  if (scoring.written_points > 0 && (adjustment.add || !adjustment.score)) {
    parts.push_back({adjustment.add ? "written part" : "written part, not graded yet",
                     adjustment.add.value_or(0), scoring.written_points});
  } else if (adjustment.add) {
    parts.push_back(
        {*adjustment.add < 0 ? "taken off by the instructor" : "added by the instructor",
         *adjustment.add});
  }
  if (sum_of(parts) < -1e-9) parts.push_back({"a score is never below zero", -sum_of(parts)});
}

}  // namespace

double speed_share(double speedup_vs_starter, double speedup_vs_reference, double full_at) {
  if (speedup_vs_reference >= full_at) return 1;
  if (speedup_vs_starter <= 1) return 0;
  return std::log(speedup_vs_starter) /
         std::log(speedup_vs_starter * full_at / speedup_vs_reference);
}

Grade grade_of(const ClassMember& member, std::optional<Record> record, const Scoring& scoring) {
  std::string problem = obstacle(member.submission, record, scoring);
  Grade grade{member, std::move(record).value_or(Record()), kUngraded, std::nullopt,
              std::move(problem)};
  grade.standing.excused = member.adjustment.excused;
  if (grade.problem.empty()) score_the_code(grade, scoring);
  if (grade.problem.empty()) {
    grade.verdict = grade.record.verdict;
    grade.problem = grade.record.problem;
  } else if (member.adjustment.score) {
    grade.verdict = kManual;
    grade.problem.clear();
  } else {
    return grade;
  }
  apply_adjustment(grade, scoring);
  // Adding 0 turns -0 into 0.
  grade.score = to_hundredths(sum_of(grade.parts)) + 0;
  for (ScorePart& part : grade.parts) {
    part.earned = to_hundredths(part.earned) + 0;
    part.possible = to_hundredths(part.possible);
  }
  return grade;
}

}  // namespace warplab
