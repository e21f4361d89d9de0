#include "report/grades/term_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "report/grades/class_text.hpp"
#include "report/grades/csv.hpp"
#include "report/html/templates.hpp"
#include "report/text/style.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using TermStatus = TermScore::Status;

constexpr int kTermFormat = 1;
constexpr const char* kTermTitle = "The term's gradebook";
constexpr std::array kTermLastHeadings{"total (%)", "dropped", "notes"};

std::string term_status_name(TermStatus status) {
  constexpr std::array kNames{"missing", "graded", "excused", "ungraded"};
  return kNames.at(static_cast<size_t>(status));
}

std::string term_cell(const TermScore& score) {
  if (score.status == TermStatus::Graded) return points_text(score.points);
  return score.status == TermStatus::Excused ? "EX" : term_status_name(score.status);
}

std::string term_total_cell(const TermStudent& student) {
  return student.total ? points_text(*student.total) : "";
}

// The names of the labs in which the student's score passes the test.
template <class Test>
std::string term_labs_where(const Term& term, const TermStudent& student, Test test) {
  std::vector<std::string> names;
  for (size_t lab = 0; lab < term.labs.size(); ++lab) {
    if (test(student.scores[lab])) names.push_back(term.labs[lab].name);
  }
  return join(names, ", ");
}

std::string term_reason_for_no_total(const Term& term, const TermStudent& student) {
  const std::string ungraded = term_labs_where(
      term, student, [](const TermScore& one) { return one.status == TermStatus::Ungraded; });
  return ungraded.empty() ? "Excused from every lab that counts."
                          : fmt::format("Not graded yet: {}.", ungraded);
}

std::string term_notes(const Term& term, const TermStudent& student) {
  std::vector<std::string> notes;
  if (!student.total) notes.push_back("No total. " + term_reason_for_no_total(term, student));
  const std::string entered =
      term_labs_where(term, student, [](const TermScore& one) { return one.from_platform; });
  if (!entered.empty()) notes.push_back(fmt::format("Entered on the platform: {}.", entered));
  return join(notes, " ");
}

// Sorted.
std::vector<double> term_totals(const Term& term) {
  std::vector<double> totals;
  for (const TermStudent& student : term.students) {
    if (student.total) totals.push_back(*student.total);
  }
  std::sort(totals.begin(), totals.end());
  return totals;
}

double term_mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::string term_summary(const Term& term) {
  std::string text = fmt::format("{} and {}.", counted(term.students.size(), "student"),
                                 counted(term.labs.size(), "lab"));
  if (term.drop_lowest > 0) {
    text += term.drop_lowest == 1
                ? " Each student's lowest score is dropped."
                : fmt::format(" Each student's {} lowest scores are dropped.", term.drop_lowest);
  }
  const std::vector<double> totals = term_totals(term);
  if (totals.empty()) return text;
  const double median = (totals[totals.size() / 2] + totals[(totals.size() - 1) / 2]) / 2;
  return text + fmt::format(" The median total is {}%, and the mean is {}%.", points_text(median),
                            points_text(term_mean(totals)));
}

std::vector<std::string> term_warnings(const Term& term) {
  std::vector<std::string> warnings;
  if (!term.unmatched_labs.empty()) {
    warnings.push_back(fmt::format(
        "These labs have no student in common with any other lab: {}. Check that the folders are "
        "from one class, and that the downloads were not anonymous.",
        join(term.unmatched_labs, ", ")));
  }
  for (const TermStudent& student : term.students) {
    if (!student.total) {
      warnings.push_back(fmt::format("{} has no total. {}", who_words(student.id, student.name),
                                     term_reason_for_no_total(term, student)));
    }
  }
  return warnings;
}

Fields term_lab_fields(const Term& term, size_t index) {
  const TermLab& lab = term.labs[index];
  Fields fields{{"name", lab.name},
                {"out_of", points_text(lab.out_of)},
                {"weight", fmt::format("{:g}", lab.weight)}};
  for (const TermStatus status :
       {TermStatus::Missing, TermStatus::Graded, TermStatus::Excused, TermStatus::Ungraded}) {
    std::vector<double> points;
    for (const TermStudent& student : term.students) {
      if (student.scores[index].status == status) points.push_back(student.scores[index].points);
    }
    fields[term_status_name(status)] = std::to_string(points.size());
    if (status == TermStatus::Graded)
      fields["mean"] = points.empty() ? "" : points_text(term_mean(points));
  }
  return fields;
}

Field term_chart(const std::vector<double>& totals) {
  constexpr int kBands = 10;
  std::array<int, kBands> counts{};
  for (const double total : totals)
    ++counts.at(static_cast<size_t>(std::clamp((total + 0.005) / kBands, 0.0, kBands - 1.0)));
  std::vector<Bar> bars;
  for (int band = kBands - 1; band >= 0; --band) {
    const int from = band * kBands;
    bars.push_back({band == kBands - 1 ? fmt::format("{}% and above", from)
                                       : fmt::format("{}% to under {}%", from, from + kBands),
                    std::to_string(counts.at(band)), static_cast<double>(counts.at(band))});
  }
  return bar_chart(bars);
}

}  // namespace

std::string term_csv(const Term& term) {
  const bool has_email = std::any_of(term.students.begin(), term.students.end(),
                                     [](const TermStudent& one) { return !one.email.empty(); });
  Row headings{"id", "name"};
  if (has_email) headings.emplace_back("email");
  for (const TermLab& lab : term.labs)
    headings.push_back(fmt::format("{} (out of {})", lab.name, points_text(lab.out_of)));
  headings.insert(headings.end(), kTermLastHeadings.begin(), kTermLastHeadings.end());
  Table table{headings};
  for (const TermStudent& student : term.students) {
    Row& row = table.emplace_back(Row{printable(student.id), printable(student.name)});
    if (has_email) row.push_back(printable(student.email));
    for (const TermScore& score : student.scores) row.push_back(term_cell(score));
    row.push_back(term_total_cell(student));
    row.push_back(term_labs_where(term, student, [](const TermScore& one) { return one.dropped; }));
    row.push_back(term_notes(term, student));
  }
  return csv_text(table);
}

std::string term_html(const Term& term) {
  FieldList labs;
  for (size_t lab = 0; lab < term.labs.size(); ++lab) labs.emplace_back(term_lab_fields(term, lab));
  const auto cell = [](const TermScore& score) -> Fields {
    constexpr std::array kBadges{"badge warn", "", "badge", "badge bad"};
    return {{"text", term_cell(score)},
            {"badge", kBadges.at(static_cast<size_t>(score.status))},
            {"dropped", score.dropped}};
  };
  // One row at a time, since the fields of a whole class take many times the memory of its page.
  std::string rows;
  for (const TermStudent& student : term.students) {
    rows += render("term_row.html", {{"who", printable(who_words(student.id, student.name))},
                                     {"scores", field_list(student.scores, cell)},
                                     {"total", term_total_cell(student)},
                                     {"notes", term_notes(term, student)}});
  }
  const std::vector<double> totals = term_totals(term);
  return render_page(
      kTermTitle,
      render("term.html", {{"title", kTermTitle},
                           {"summary", term_summary(term)},
                           {"warnings", unless_empty(field_list(term_warnings(term)))},
                           {"labs", labs},
                           {"student_rows", rows},
                           {"totals", totals.empty() ? Field(false) : term_chart(totals)}}));
}

std::string term_json(const Term& term) {
  const auto lab = [](const TermLab& one) -> Json {
    return {{"lab", one.name}, {"out_of", one.out_of}, {"weight", one.weight}};
  };
  const auto score = [](const TermScore& one) -> Json {
    return {{"status", term_status_name(one.status)},
            {"score", one.status == TermStatus::Graded ? Json(one.points) : Json()},
            {"dropped", one.dropped}};
  };
  const auto student = [&](const TermStudent& one) -> Json {
    return {{"id", one.id},
            {"name", one.name},
            {"scores", json_list(one.scores, score)},
            {"total", one.total ? Json(*one.total) : Json()}};
  };
  return dump({{"format", kTermFormat},
               {"labs", json_list(term.labs, lab)},
               {"drop_lowest", term.drop_lowest},
               {"students", json_list(term.students, student)}});
}

std::string term_text(const Term& term, const std::string& sheet, const std::string& page) {
  constexpr size_t kMostWarnings = 20;
  std::string text = paragraph(term_summary(term), 0);
  const std::vector<std::string> warnings = term_warnings(term);
  for (size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    text += paragraph(printable(warnings[i]), 2);
  if (warnings.size() > kMostWarnings)
    text += fmt::format("  The page lists {} more.\n", warnings.size() - kMostWarnings);
  return text + fmt::format("The sheet is {}\nThe page is {}\n", printable(sheet), printable(page));
}

bool is_term_report(const std::string& text) {
  const std::string headings = text.substr(0, text.find('\n'));
  return contains(text, "<title>" + escaped(kTermTitle) + "</title>") ||
         (starts_with(headings, "id,name,") &&
          ends_with(headings, join({kTermLastHeadings.begin(), kTermLastHeadings.end()}, ",")));
}

}  // namespace warplab
