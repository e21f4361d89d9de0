#include "report/grades/class_data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <array>
#include <cmath>
#include "report/grades/class_text.hpp"
#include "report/html/templates.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

Json students_json(const std::vector<Student>& students) {
  return json_list(students,
                   [](const Student& one) -> Json { return {{"id", one.id}, {"name", one.name}}; });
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
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const auto part = [](const ScorePart& one) -> Json {
    return {{"name", one.name}, {"earned", one.earned}, {"possible", one.possible}};
  };
  const auto finding = [](const RecordedFinding& one) -> Json {
    return {{"kind", one.kind}, {"file", one.file}, {"line", one.line}, {"message", one.message}};
  };
  const auto target = [](const RecordedTarget& one) -> Json {
    return {
        {"name", one.name}, {"met", one.met}, {"value", one.value < 0 ? Json() : Json(one.value)}};
  };
  return {{"id", submission.id},
          {"name", submission.name},
          {"verdict", grade.verdict},
          {"score", grade.score ? Json(*grade.score) : Json()},
          {"parts", json_list(grade.parts, part)},
          {"problem", grade.problem},
          {"findings", json_list(record.findings, finding)},
          {"targets", json_list(record.targets, target)},
          {"speed", speed_json(record)},
          {"device_name", or_null(record.device)},
          {"cause", or_null(record.cause)},
          {"platform", submission.platform},
          {"file", or_null(submission.submitted_file)},
          {"late", submission.late},
          {"notes", submission.notes},
          {"equals", or_null(submission.equals)},
          {"same_as", grade.same_as},
          {"feedback", "feedback/" + grade.file_name()},
          {"source", or_null(source_of(submission))}};
}

bool has_failed(const Grade& grade) { return grade.score && grade.verdict != "correct"; }

Fields test_case_fields(const Grade& grade, const Plan& plan) {
  std::string output = score_words(grade, plan) + "\n";
  for (const ScorePart& part : grade.parts) output += part_words(part) + "\n";
  return {{"who", who_words(grade.submission.id, grade.submission.name)},
          {"ungraded", !grade.score},
          {"failed", has_failed(grade)},
          {"verdict", grade.verdict},
          {"reason", reason_words(grade)},
          {"output", output}};
}

}  // namespace

std::string results_json(const Gradebook& book) {
  constexpr std::array kBases{"auto", "measured", "estimated", "none"};
  const Plan& plan = book.plan;
  return dump({{"format", kFormat},
               {"lab", plan.lab},
               {"seed", plan.seed},
               {"out_of", plan.scoring.out_of},
               {"speed_basis", kBases.at(static_cast<size_t>(plan.scoring.basis))},
               {"submissions", json_list(book.grades, grade_json)},
               {"missing", students_json(book.missing)},
               {"not_on_roster", students_json(book.not_enrolled)},
               {"stray_files", plan.strays}});
}

std::string grades_csv(const Gradebook& book) {
  Table table{{"id", "name", "verdict", "score", "out_of", "late", "targets_met",
               "speedup_vs_reference", "speed_basis", "file", "reason", "flags"}};
  for (const Grade& grade : book.grades) {
    const Record& record = grade.record;
    const auto met = std::count_if(record.targets.begin(), record.targets.end(),
                                   [](const RecordedTarget& target) { return target.met; });
    table.push_back(
        {grade.submission.id, grade.submission.name, grade.verdict,
         grade.score ? points_text(*grade.score) : "", points_text(book.plan.scoring.out_of),
         grade.submission.late ? "yes" : "no", grade.score ? std::to_string(met) : "",
         record.speed_basis.empty() ? "" : fmt::format("{:.3f}", record.speedup_vs_reference),
         record.speed_basis, grade.submission.submitted_file, reason_words(grade),
         join(flag_words(grade), " ")});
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

std::string gradescope_json(const Grade& grade, const Plan& plan) {
  const std::string report = join(grade.submission.notes, "\n") + "\n" + grade.record.text;
  Json json{{"output", fmt::format("{}\n{}{}", score_words(grade, plan),
                                   grade.score ? "" : grade.problem + "\n", report)},
            {"output_format", "text"},
            {"stdout_visibility", "hidden"}};
  // With no score, Gradescope shows the staff that the autograder failed, and records no zero.
  if (!grade.score) return dump(json);
  json["score"] = *grade.score;
  json["tests"] = json_list(grade.parts, [](const ScorePart& part) -> Json {
    return {{"name", part.name},
            {"score", part.earned},
            {"max_score", part.possible},
            {"status", part.earned >= part.possible ? "passed" : "failed"},
            {"output", part_words(part)},
            {"visibility", "visible"}};
  });
  json["leaderboard"] = Json::array();
  if (!grade.record.speed_basis.empty() && !grade.record.counters_unreliable) {
    json["leaderboard"].push_back(
        {{"name", fmt::format("Speed against the reference ({})", grade.record.speed_basis)},
         {"value", std::round(grade.record.speedup_vs_reference * 1000) / 1000}});
  }
  return dump(json);
}

}  // namespace warplab
