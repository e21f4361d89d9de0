#include "report/class_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "lab/catalog.hpp"
#include "report/class_text.hpp"
#include "report/markup.hpp"
#include "support/text.hpp"
#include "timing/speed.hpp"

namespace warplab {
namespace {

using Counts = std::vector<std::pair<std::string, int>>;

// Cells are markup. A heading that begins with "#" is that of a column of numbers.
std::string table_html(const Row& headings, const Table& rows) {
  if (rows.empty()) return "";
  const auto row_html = [&](const Row& row, const char* tag) {
    std::string html = "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      const bool number = starts_with(headings[i], "#");
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, number ? " class=\"figure\"" : "",
                          &row == &headings && number ? row[i].substr(1) : row[i]);
    }
    return html + "</tr>\n";
  };
  std::string html = R"(<div class="scrolls"><table>)" + row_html(headings, "th");
  for (const Row& row : rows) html += row_html(row, "td");
  return html + "</table></div>\n";
}

std::string section(const std::string& heading, const std::string& remark,
                    const std::string& body) {
  if (body.empty()) return "";
  return "<h2>" + escaped(heading) + "</h2>" +
         (remark.empty() ? "" : "<p class=\"faint\">" + escaped(remark) + "</p>") + body;
}

std::string counts_html(const Counts& counts) {
  std::vector<Bar> bars;
  for (const auto& [label, count] : counts)
    bars.push_back({escaped(label), std::to_string(count), static_cast<double>(count)});
  return bars_html(bars);
}

std::string commonest_html(const std::map<std::string, int>& tally) {
  Counts counts(tally.begin(), tally.end());
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return counts_html(counts);
}

std::string link_to(const Grade& grade) {
  return fmt::format("<a href=\"feedback/{}\">{}</a>", grade.file_name(),
                     escaped(who_words(grade.entrant.id, grade.entrant.name)));
}

std::string spread_html(const Gradebook& book) {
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
  if (scores.empty()) return "";
  const double mean =
      std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
  return section("Scores",
                 fmt::format("The median is {} and the mean {}, of {} graded.",
                             points_text(median(scores)), points_text(mean), scores.size()),
                 counts_html(counts));
}

std::string mistakes_html(const Gradebook& book) {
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
  return section("The commonest findings", "Submissions with each.", commonest_html(findings)) +
         section("Missed targets", "Among the correct submissions.", commonest_html(missed)) +
         section("Why they are slow", "The costliest cause in each correct submission.",
                 commonest_html(causes));
}

std::string leaderboard_html(const Gradebook& book) {
  constexpr size_t kPlaces = 20;
  std::vector<const Grade*> ranked;
  for (const Grade& grade : book.grades) {
    if (grade.verdict == "correct" && !grade.record.speed_basis.empty() && !grade.record.dodged)
      ranked.push_back(&grade);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const Grade* a, const Grade* b) {
    return a->record.speedup_vs_reference > b->record.speedup_vs_reference;
  });
  Table rows;
  for (size_t i = 0; i < std::min(ranked.size(), kPlaces); ++i) {
    const Record& record = ranked[i]->record;
    const bool tied =
        i > 0 && record.speedup_vs_reference == ranked[i - 1]->record.speedup_vs_reference;
    rows.push_back({tied ? rows.back()[0] : std::to_string(i + 1), link_to(*ranked[i]),
                    duration_text(record.time_us),
                    fmt::format("{:.2f}×", record.speedup_vs_reference)});
  }
  return section("Leaderboard",
                 book.plan.scoring.basis == Basis::Measured
                     ? "Measured."
                     : "Estimated, not measured: close places mean little.",
                 table_html({"#place", "student", "#time", "#against the reference"}, rows));
}

std::string students_html(const std::vector<Student>& students) {
  Table rows;
  for (const Student& student : students)
    rows.push_back({escaped(student.id), escaped(student.name)});
  return table_html({"id", "name"}, rows);
}

}  // namespace

std::string class_html(const Gradebook& book) {
  Table ungraded;
  Table flagged;
  Table everyone;
  Table strays;
  for (const Grade& grade : book.grades) {
    if (!grade.score) ungraded.push_back({link_to(grade), escaped(grade.problem)});
    if (const std::vector<std::string> flags = flag_words(grade); !flags.empty())
      flagged.push_back({link_to(grade), escaped(join(flags, " "))});
    everyone.push_back({link_to(grade), escaped(grade.verdict),
                        grade.score ? points_text(*grade.score) : "",
                        escaped(grade.entrant.handed_as) + (grade.entrant.late ? " (late)" : "")});
  }
  for (const std::string& file : book.plan.strays) strays.push_back({escaped(file)});
  return page(
      book.plan.lab + ": the class",
      fmt::format("<h1>{}: {}</h1><p class=\"faint\">{} This page is for the instructor.</p>\n",
                  escaped(book.plan.lab), counted(book.grades.size(), "submission"),
                  basis_words(book.plan.scoring.basis)) +
          section("Ungraded", "These have no score, and need you.",
                  table_html({"student", "why"}, ungraded)) +
          section("No submission", "", students_html(book.missing)) +
          section("Not on the roster", "", students_html(book.not_enrolled)) +
          section("Files that are no student's", "", table_html({"file"}, strays)) +
          spread_html(book) + mistakes_html(book) + leaderboard_html(book) +
          section("For a look",
                  "None of this has cost points. \"Equals\" means but for names, comments and "
                  "spacing; the hints give away much of each step, so it is no proof of copying.",
                  table_html({"student", "what"}, flagged)) +
          section("Everyone", "", table_html({"student", "verdict", "#score", "file"}, everyone)));
}

std::string feedback_html(const Grade& grade, const Plan& plan) {
  const Entrant& entrant = grade.entrant;
  std::string html =
      fmt::format("<h1>{}, {}</h1><p class=\"faint\">{}</p>\n", escaped(plan.lab),
                  escaped(score_words(grade, plan)),
                  escaped(who_words(entrant.id, entrant.name) +
                          (entrant.handed_as.empty() ? "" : ", " + entrant.handed_as)));
  if (!grade.score) {
    // A failure's own words are about the instructor's machine.
    html += paragraph_html(grade.record.failure.empty()
                               ? grade.problem
                               : "It could not be checked, through no fault of yours.") +
            paragraph_html("It has no score yet, which is not a zero.");
  }
  for (const std::string& note : entrant.notes) html += paragraph_html(note);
  Table rows;
  for (const ScorePart& part : grade.parts)
    rows.push_back({escaped(part.name), points_text(part.earned),
                    part.possible > 0 ? points_text(part.possible) : ""});
  html += table_html({"for", "#points", "#of"}, rows);
  if (plan.show_seed && grade.score)
    html += fmt::format("<p>To see this yourself: <code>./lab check {} --seed {}</code></p>\n",
                        escaped(short_name(plan.lab)), plan.seed);
  return page(plan.lab + ": " + entrant.name, html + grade.record.html);
}

}  // namespace warplab
