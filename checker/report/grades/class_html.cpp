#include "report/grades/class_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "judge/results/speed.hpp"
#include "model/lab/catalog.hpp"
#include "report/grades/class_text.hpp"
#include "report/html/templates.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Counts = std::vector<std::pair<std::string, int>>;

Field counts_chart(const Counts& counts) {
  std::vector<Bar> bars;
  for (const auto& [label, count] : counts)
    bars.push_back({label, std::to_string(count), static_cast<double>(count)});
  return bar_chart(bars);
}

Field most_common_first(const std::map<std::string, int>& tally) {
  Counts counts(tally.begin(), tally.end());
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return counts_chart(counts);
}

// All that any table of the page says about one submission.
Fields grade_fields(const Grade& grade) {
  const PlannedSubmission& submission = grade.submission;
  return {{"who", who_words(submission.id, submission.name)},
          {"page", grade.file_name()},
          {"verdict", grade.verdict},
          {"score", grade.score ? points_text(*grade.score) : ""},
          {"file", submission.submitted_file},
          {"late", submission.late},
          {"problem", grade.problem},
          {"flags", join(flag_words(grade), " ")}};
}

Field students_table(const std::vector<Student>& students) {
  return unless_empty(field_list(students, [](const Student& student) {
    return Fields{{"id", student.id}, {"name", student.name}};
  }));
}

Field score_distribution(const Gradebook& book) {
  constexpr int kBands = 10;
  const double band = book.plan.scoring.out_of / kBands;
  std::vector<double> scores;
  Counts counts{{points_text(band * kBands), 0}};
  for (int i = kBands - 1; i >= 0; --i)
    counts.emplace_back(points_text(band * i) + " to " + points_text(band * (i + 1)), 0);
  for (const Grade& grade : book.grades) {
    if (!grade.score) continue;
    scores.push_back(*grade.score);
    ++counts[kBands - std::clamp(static_cast<int>(*grade.score / band + 1e-9), 0, kBands)].second;
  }
  if (scores.empty()) return false;
  const double mean =
      std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
  return Fields{{"median", points_text(median(scores))},
                {"mean", points_text(mean)},
                {"graded", std::to_string(scores.size())},
                {"bands", counts_chart(counts)}};
}

Fields common_mistakes(const Gradebook& book) {
  std::map<std::string, int> findings;
  std::map<std::string, int> missed;
  std::map<std::string, int> causes;
  for (const Grade& grade : book.grades) {
    if (!grade.score) continue;
    std::set<std::string> kinds;
    for (const RecordedFinding& finding : grade.record.findings) kinds.insert(finding.kind);
    if (kinds.empty() && grade.verdict != "correct") kinds.insert(grade.verdict);
    for (const std::string& kind : kinds) ++findings[kind];
    if (!grade.record.cause.empty()) ++causes[grade.record.cause];
    for (const RecordedTarget& target : grade.record.targets) {
      if (grade.verdict == "correct" && !target.met) ++missed[target.name];
    }
  }
  return {{"findings", most_common_first(findings)},
          {"missed_targets", most_common_first(missed)},
          {"causes", most_common_first(causes)}};
}

Field leaderboard(const Gradebook& book) {
  constexpr size_t kPlaces = 20;
  std::vector<const Grade*> ranked;
  for (const Grade& grade : book.grades) {
    if (grade.verdict == "correct" && !grade.record.speed_basis.empty() &&
        !grade.record.counters_unreliable)
      ranked.push_back(&grade);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const Grade* a, const Grade* b) {
    return a->record.speedup_vs_reference > b->record.speedup_vs_reference;
  });
  FieldList rows;
  size_t place = 0;
  for (size_t i = 0; i < std::min(ranked.size(), kPlaces); ++i) {
    const Record& record = ranked[i]->record;
    const bool tied =
        i > 0 && record.speedup_vs_reference == ranked[i - 1]->record.speedup_vs_reference;
    if (!tied) place = i + 1;
    Fields row = grade_fields(*ranked[i]);
    row.insert({{"place", std::to_string(place)},
                {"time", duration_text(record.time_us)},
                {"speedup", fmt::format("{:.2f}", record.speedup_vs_reference)}});
    rows.emplace_back(row);
  }
  return unless_empty(rows);
}

}  // namespace

std::string class_html(const Gradebook& book) {
  FieldList ungraded;
  FieldList flagged;
  for (const Grade& grade : book.grades) {
    if (!grade.score) ungraded.emplace_back(grade_fields(grade));
    if (!flag_words(grade).empty()) flagged.emplace_back(grade_fields(grade));
  }
  Fields fields{{"lab", book.plan.lab},
                {"submissions", counted(book.grades.size(), "submission")},
                {"basis", basis_words(book.plan.scoring.basis)},
                {"measured", book.plan.scoring.basis == Basis::Measured},
                {"ungraded", unless_empty(ungraded)},
                {"missing", students_table(book.missing)},
                {"not_enrolled", students_table(book.not_enrolled)},
                {"strays", unless_empty(field_list(book.plan.strays))},
                {"scores", score_distribution(book)},
                {"leaderboard", leaderboard(book)},
                {"flagged", unless_empty(flagged)},
                {"everyone", field_list(book.grades, grade_fields)}};
  fields.merge(common_mistakes(book));
  return render_page(book.plan.lab + ": the class", render("class.html", std::move(fields)));
}

std::string feedback_html(const Grade& grade, const Plan& plan) {
  const PlannedSubmission& submission = grade.submission;
  const auto part_fields = [](const ScorePart& part) {
    return Fields{{"name", part.name},
                  {"earned", points_text(part.earned)},
                  {"possible", part.possible > 0 ? points_text(part.possible) : ""}};
  };
  const Fields fields{
      {"lab", plan.lab},
      {"short_lab", short_name(plan.lab)},
      {"score", score_words(grade, plan)},
      {"who", who_words(submission.id, submission.name)},
      {"file", unless_empty(submission.submitted_file)},
      {"ungraded", !grade.score},
      {"our_failure", !grade.record.failure.empty()},
      {"problem", grade.problem},
      {"notes", field_list(submission.notes)},
      {"parts", unless_empty(field_list(grade.parts, part_fields))},
      {"seed", unless_empty(plan.show_seed && grade.score ? std::to_string(plan.seed) : "")},
      {"result", grade.record.html}};
  return render_page(plan.lab + ": " + submission.name, render("feedback.html", fields));
}

}  // namespace warplab
