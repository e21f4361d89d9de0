#include "report/grades/class_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "judge/results/speed.hpp"
#include "model/lab/catalog.hpp"
#include "report/grades/class_text.hpp"
#include "report/grades/notice_words.hpp"
#include "report/grades/score_words.hpp"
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

// A row of one of the page's tables: a link to the student's feedback, and the given cells.
Fields student_row(const Grade& grade, Fields cells) {
  cells.insert({{"who", who_words(grade.submission.id, grade.submission.name)},
                {"page", grade.file_name()}});
  return cells;
}

// Each row is rendered on its own, since the templates' values take far more memory than their
// text.
std::string everyone_rows(const Gradebook& book) {
  std::string rows;
  for (const Grade& grade : book.grades) {
    rows += render("class_row.html",
                   student_row(grade, {{"verdict", grade.verdict},
                                       {"score", grade.score ? points_text(*grade.score) : ""},
                                       {"excused", grade.standing.excused},
                                       {"file", grade.submission.submitted_file},
                                       {"late", unless_empty(lateness_words(grade.lateness))}}));
  }
  return rows;
}

Field upload_fields(const Gradebook& book) {
  if (book.column.empty()) return false;
  std::map<std::string, FieldList> lists;
  for (const UploadCell& cell : book.cells) {
    if (cell.action == UploadCell::Action::Same) continue;
    const char* list = cell.action == UploadCell::Action::Enter ? "filled"
                       : cell.changes()                         ? "replaced"
                                                                : "kept";
    lists[list].emplace_back(who_words(cell.id, cell.name) + ": " + cell_words(cell));
  }
  return Fields{{"column", book.column},
                {"changes", counted(lists["filled"].size() + lists["replaced"].size(), "cell")},
                {"filled", unless_empty(lists["filled"])},
                {"replaced", unless_empty(lists["replaced"])},
                {"kept", unless_empty(lists["kept"])}};
}

Field similar_pairs(const Gradebook& book) {
  constexpr size_t kMostPairs = 10;
  const auto who = [&](const std::string& id) {
    const auto grade = std::find_if(book.grades.begin(), book.grades.end(),
                                    [&](const Grade& one) { return one.submission.id == id; });
    return grade == book.grades.end() ? id : who_words(id, grade->submission.name);
  };
  FieldList rows;
  for (const SimilarPair& pair : book.similarity.pairs) {
    if (rows.size() == kMostPairs) break;
    rows.emplace_back(Fields{{"a", who(pair.a)},
                             {"b", who(pair.b)},
                             {"share", fmt::format("{:.0f}", 100 * pair.share)}});
  }
  return unless_empty(rows);
}

Field students_table(const std::vector<Student>& students) {
  return unless_empty(field_list(students, [](const Student& student) {
    return Fields{
        {"id", student.id}, {"name", student.name}, {"excused", student.standing.excused}};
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
    if (!grade.score || grade.standing.excused) continue;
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
    if (!grade.score || grade.verdict == kManual) continue;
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
    rows.emplace_back(
        student_row(*ranked[i], {{"place", std::to_string(place)},
                                 {"time", duration_text(record.time_us)},
                                 {"speedup", fmt::format("{:.2f}", record.speedup_vs_reference)}}));
  }
  return unless_empty(rows);
}

}  // namespace

std::string class_html(const Gradebook& book) {
  FieldList ungraded;
  FieldList flagged;
  FieldList adjusted;
  for (const Grade& grade : book.grades) {
    if (grade.needs_attention())
      ungraded.emplace_back(student_row(grade, {{"problem", grade.problem}}));
    if (const std::string flags = join(flag_words(grade), " "); !flags.empty())
      flagged.emplace_back(student_row(grade, {{"flags", flags}}));
    if (!grade.adjustment.is_empty() || !grade.partner.empty())
      adjusted.emplace_back(
          student_row(grade, {{"what", adjustment_words(grade)}, {"note", grade.adjustment.note}}));
  }
  const auto notice = [](const Notice& one) { return notice_words(one, one.subjects.size()); };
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
                {"adjusted", unless_empty(adjusted)},
                {"notices", unless_empty(field_list(book.notices, notice))},
                {"upload", upload_fields(book)},
                {"similar", similar_pairs(book)},
                {"everyone", everyone_rows(book)}};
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
  const Fields fields{{"lab", plan.lab},
                      {"short_lab", short_name(plan.lab)},
                      {"score", score_words(grade, plan)},
                      {"who", who_words(submission.id, submission.name)},
                      {"file", unless_empty(submission.submitted_file)},
                      {"ungraded", grade.needs_attention()},
                      {"our_failure", !grade.record.failure.empty()},
                      {"problem", grade.problem},
                      {"remarks", field_list(remark_words(grade, plan))},
                      {"total", grade.score ? points_text(*grade.score) : ""},
                      {"out_of", points_text(plan.scoring.out_of)},
                      {"parts", unless_empty(field_list(grade.parts, part_fields))},
                      {"seed", unless_empty(plan.show_seed && !grade.record.verdict.empty()
                                                ? std::to_string(plan.seed)
                                                : "")},
                      {"result", grade.record.html}};
  return render_page(plan.lab + ": " + submission.name, render("feedback.html", fields));
}

}  // namespace warplab
