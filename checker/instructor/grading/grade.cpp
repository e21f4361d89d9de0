#include "instructor/grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warplab {
namespace {

double to_hundredths(double points) { return std::round(points * 100) / 100; }

// Why no score can be given, or "".
std::string obstacle(const PlannedSubmission& submission, const std::optional<Record>& record,
                     const Scoring& scoring) {
  if (!submission.problem.empty()) return submission.problem;
  if (!record)
    return "It was not checked, as when a Slurm task is cancelled. Run the same command again.";
  if (!record->failure.empty()) return "It could not be checked: " + record->failure;
  if (record->verdict == "unsupported") return record->problem;
  if (record->verdict != "correct") return "";
  if (scoring.targets > 0 && !record->targets.empty() && !record->targets_judged)
    return "It is correct on the GPU, but the simulator could not count its targets.";
  const bool has_speed =
      record->speed_basis == (scoring.basis == Basis::Measured ? "measured" : "estimated");
  const bool needs_speed = scoring.basis == Basis::Measured ||
                           (scoring.basis == Basis::Estimated && !record->counters_unreliable);
  return scoring.speed > 0 && needs_speed && !has_speed
             ? "It is correct, but its speed could not be found."
             : "";
}

std::vector<ScorePart> parts_of(const Record& record, const Scoring& scoring) {
  const bool correct = record.verdict == "correct";
  std::vector<ScorePart> parts;
  const auto add = [&](const std::string& name, double weight, double share) {
    if (weight > 0) parts.push_back({name, correct ? weight * share : 0, weight});
  };
  add("correctness", scoring.correctness, 1);
  for (const RecordedTarget& target : record.targets)
    add(target.name, scoring.targets / static_cast<double>(record.targets.size()),
        target.met ? 1 : 0);
  const double speed =
      speed_share(record.speedup_vs_starter, record.speedup_vs_reference, scoring.full_at);
  if (scoring.basis == Basis::Measured) add("measured speed", scoring.speed, speed);
  if (scoring.basis == Basis::Estimated)
    add("estimated speed", scoring.speed, record.counters_unreliable ? 0 : speed);

  double weights = 0;
  for (const ScorePart& part : parts) weights += part.possible;
  for (ScorePart& part : parts) {
    part.earned *= scoring.out_of / weights;
    part.possible *= scoring.out_of / weights;
  }
  return parts;
}

}  // namespace

double speed_share(double speedup_vs_starter, double speedup_vs_reference, double full_at) {
  if (speedup_vs_reference >= full_at) return 1;
  if (speedup_vs_starter <= 1) return 0;
  return std::log(speedup_vs_starter) /
         std::log(speedup_vs_starter * full_at / speedup_vs_reference);
}

Grade grade_of(const PlannedSubmission& submission, std::optional<Record> record,
               const Scoring& scoring) {
  std::string problem = obstacle(submission, record, scoring);
  Grade grade{submission, std::move(record).value_or(Record()), kUngraded, std::nullopt,
              std::move(problem)};
  if (!grade.problem.empty()) return grade;
  grade.verdict = grade.record.verdict;
  grade.problem = grade.record.problem;
  grade.parts = parts_of(grade.record, scoring);
  double sum = 0;
  for (const ScorePart& part : grade.parts) sum += part.earned;
  if (submission.late && scoring.late_penalty > 0) {
    grade.parts.push_back({"handed in late", -sum * scoring.late_penalty, 0});
    sum += grade.parts.back().earned;
  }
  grade.score = to_hundredths(sum);
  for (ScorePart& part : grade.parts) {
    part.earned = to_hundredths(part.earned) + 0;  // with no minus before a zero
    part.possible = to_hundredths(part.possible);
  }
  return grade;
}

}  // namespace warplab
