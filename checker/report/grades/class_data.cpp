#include "report/grades/class_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "report/grades/class_text.hpp"
#include "report/grades/notice_words.hpp"
#include "report/html/templates.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json number_or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json with_standing(Json student, const Standing& standing) {
  student["email"] = text_or_null(standing.email);
  student["excused"] = standing.excused;
  student["kept_cell"] = text_or_null(standing.kept_cell);
  student["kept_score"] = number_or_null(standing.kept_score);
  return student;
}

Json student_json(const Student& student) { return {{"id", student.id}, {"name", student.name}}; }

Json missing_json(const Student& student) {
  return with_standing(student_json(student), student.standing);
}

Json adjustment_json(const Adjustment& adjustment) {
  if (adjustment.is_empty()) return nullptr;
  return {{"score", number_or_null(adjustment.score)},
          {"add", number_or_null(adjustment.add)},
          {"excused", adjustment.excused},
          {"late", adjustment.late ? Json(adjustment.late->is_late()) : Json()},
          {"due", text_or_null(adjustment.due)},
          {"note", text_or_null(adjustment.note)}};
}

Json upload_json(const Gradebook& book) {
  if (book.column.empty()) return nullptr;
  constexpr std::array kActions{"fill", "update", "overwrite", "same", "keep", "excused"};
  const auto cell_json = [&](const UploadCell& cell) -> Json {
    return {{"id", cell.id},
            {"action", kActions.at(static_cast<size_t>(cell.action))},
            {"before", cell.before},
            {"after", cell.changes() ? cell.ours : cell.before}};
  };
  return {{"column", book.column}, {"cells", json_list(book.cells, cell_json)}};
}

Json speed_json(const Record& record) {
  if (record.speed_basis.empty()) return nullptr;
  return {{"basis", record.speed_basis},
          {"time_us", record.time_us},
          {"speedup_vs_starter", record.speedup_vs_starter},
          {"speedup_vs_reference", record.speedup_vs_reference},
          {"notes", record.speed_notes}};
}

Json grade_json(const Grade& grade) {
  const PlannedSubmission& submission = grade.submission;
  const Record& record = grade.record;
  const Lateness& lateness = grade.lateness;
  const bool days_are_known = lateness.kind == Lateness::Kind::OnTime || lateness.days > 0;
  const auto group = [](const RecordedGroup& one) -> Json {
    return {{"name", one.name}, {"cases", one.cases}, {"passed", one.passed}};
  };
  const auto part = [](const ScorePart& one) -> Json {
    return {{"name", one.name}, {"earned", one.earned}, {"possible", one.possible}};
  };
  const auto finding = [](const RecordedFinding& one) -> Json {
    return {{"kind", one.kind}, {"file", one.file}, {"line", one.line}, {"message", one.message}};
  };
  const auto target = [](const RecordedTarget& one) -> Json {
    return {{"id", text_or_null(one.id)},
            {"name", one.name},
            {"met", one.met},
            {"value", one.value < 0 ? Json() : Json(one.value)}};
  };
  Json json{{"id", submission.id},
            {"name", submission.name},
            {"verdict", grade.verdict},
            {"score", number_or_null(grade.score)},
            {"parts", json_list(grade.parts, part)},
            {"problem", grade.problem},
            {"findings", json_list(record.findings, finding)},
            {"targets", json_list(record.targets, target)},
            {"speed", speed_json(record)},
            {"device_name", text_or_null(record.device)},
            {"cause", text_or_null(record.cause)},
            {"platform", submission.platform},
            {"file", text_or_null(submission.submitted_file)},
            {"late", lateness.is_late()},
            {"days_late", days_are_known ? Json(lateness.days) : Json()},
            {"groups", json_list(record.groups, group)},
            {"adjustment", adjustment_json(grade.adjustment)},
            {"partner", text_or_null(grade.partner)},
            {"group", text_or_null(grade.group)},
            {"notes", submission.notes},
            {"equals", text_or_null(submission.equals)},
            {"same_as", grade.same_as},
            {"feedback", "feedback/" + grade.file_name()},
            {"source", text_or_null(source_of(submission))}};
  return with_standing(std::move(json), grade.standing);
}

bool has_failed(const Grade& grade) {
  return grade.score && grade.verdict != "correct" && grade.verdict != kManual;
}

Fields test_case_fields(const Grade& grade, const Plan& plan) {
  std::string output = score_words(grade, plan) + "\n";
  for (const ScorePart& part : grade.parts) output += part_words(part) + "\n";
  return {{"who", who_words(grade.submission.id, grade.submission.name)},
          {"ungraded", grade.needs_attention()},
          {"failed", has_failed(grade)},
          {"verdict", grade.verdict},
          {"reason", reason_words(grade)},
          {"output", output}};
}

}  // namespace

std::string results_json(const Gradebook& book) {
  constexpr std::array kBases{"auto", "measured", "estimated", "none"};
  const Plan& plan = book.plan;
  const auto pair = [](const SimilarPair& one) -> Json {
    return {{"a", one.a}, {"b", one.b}, {"share", one.share}};
  };
  const auto notice = [](const Notice& one) { return notice_words(one, one.subjects.size()); };
  std::string text = dump({{"format", kFormat},
                           {"lab", plan.lab},
                           {"seed", plan.seed},
                           {"out_of", plan.scoring.out_of},
                           {"speed_basis", kBases.at(static_cast<size_t>(plan.scoring.basis))},
                           {"missing", json_list(book.missing, missing_json)},
                           {"not_on_roster", json_list(book.not_enrolled, student_json)},
                           {"stray_files", plan.strays},
                           {"similar", json_list(book.similarity.pairs, pair)},
                           {"upload", upload_json(book)},
                           {"notices", json_list(book.notices, notice)},
                           {"submissions", Json::array()}});
  // The submissions are added one at a time. As one value, a large class would take many times the
  // memory of its text.
  text.resize(text.rfind(']'));
  for (const Grade& grade : book.grades) {
    text += &grade == book.grades.data() ? "\n    " : ",\n    ";
    text += replace_all(trim(dump(grade_json(grade))), "\n", "\n    ");
  }
  text += "\n  ]\n}\n";
  return text;
}

std::string grades_csv(const Gradebook& book) {
  Table table{{"id", "name", "verdict", "score", "out_of", "late", "targets_met",
               "speedup_vs_reference", "speed_basis", "file", "reason", "flags", "days_late",
               "excused", "adjustments", "note"}};
  for (const Grade& grade : book.grades) {
    const Record& record = grade.record;
    const auto met = std::count_if(record.targets.begin(), record.targets.end(),
                                   [](const RecordedTarget& target) { return target.met; });
    table.push_back(
        {grade.submission.id, grade.submission.name, grade.verdict,
         grade.score ? points_text(*grade.score) : "", points_text(book.plan.scoring.out_of),
         grade.lateness.is_late() ? "yes" : "no", grade.score ? std::to_string(met) : "",
         record.speed_basis.empty() ? "" : fmt::format("{:.3f}", record.speedup_vs_reference),
         record.speed_basis, grade.submission.submitted_file, reason_words(grade),
         join(flag_words(grade), " "),
         grade.lateness.days > 0 ? std::to_string(grade.lateness.days) : "",
         grade.standing.excused ? "yes" : "no", adjustment_words(grade), grade.adjustment.note});
    for (std::string& cell : table.back()) cell = printable(cell);
  }
  return csv_text(table);
}

std::string junit_xml(const Gradebook& book) {
  const auto test_case = [&](const Grade& grade) { return test_case_fields(grade, book.plan); };
  const auto failures = std::count_if(book.grades.begin(), book.grades.end(), has_failed);
  const std::string xml = render("junit.xml", {{"lab", book.plan.lab},
                                               {"tests", std::to_string(book.grades.size())},
                                               {"failures", std::to_string(failures)},
                                               {"errors", std::to_string(book.ungraded())},
                                               {"cases", field_list(book.grades, test_case)}});
  // XML forbids these two characters, even as references.
  return replace_all(replace_all(xml, "\xEF\xBF\xBE", "?"), "\xEF\xBF\xBF", "?");
}

}  // namespace warplab
