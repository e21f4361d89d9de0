#include "report/grades/class_text.hpp"

#include <fmt/format.h>
#include <map>

#include "support/text.hpp"

namespace warplab {
namespace {

std::string section_text(const std::string& heading, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  return fmt::format("\n{} ({}):\n{}", heading, lines.size(),
                     quoted_lines(join(lines, "\n"), 2, 20));
}

std::vector<std::string> names_of(const std::vector<Student>& students) {
  std::vector<std::string> names;
  names.reserve(students.size());
  for (const Student& student : students) names.push_back(who_words(student.id, student.name));
  return names;
}

}  // namespace

std::string who_words(const std::string& id, const std::string& name) {
  return replace_all(name.empty() || name == id ? id : fmt::format("{} ({})", name, id), "\n", " ");
}

std::string score_words(const Grade& grade, const Plan& plan) {
  if (!grade.score) return grade.verdict;
  return fmt::format("{}: {} of {}", grade.verdict, points_text(*grade.score),
                     points_text(plan.scoring.out_of));
}

std::string part_words(const ScorePart& part) {
  return fmt::format("{}: {}{}", part.name, points_text(part.earned),
                     part.possible > 0 ? " of " + points_text(part.possible) : "");
}

std::string reason_words(const Grade& grade) {
  if (!grade.score || grade.record.findings.empty())
    return std::string(trim(grade.problem.substr(0, grade.problem.find('\n'))));
  const RecordedFinding& first = grade.record.findings[0];
  return fmt::format("{}:{}: {}: {}", first.file, first.line, first.kind, first.message);
}

std::vector<std::string> flag_words(const Grade& grade) {
  std::vector<std::string> flags = grade.submission.notes;
  if (!grade.submission.equals.empty()) flags.push_back("Equals " + grade.submission.equals + ".");
  if (!grade.same_as.empty())
    flags.push_back("Equals the submission of " + join(grade.same_as, ", ") + ".");
  flags.insert(flags.end(), grade.record.speed_notes.begin(), grade.record.speed_notes.end());
  return flags;
}

std::string basis_words(Basis basis) {
  if (basis == Basis::Measured) return "Speed is measured on a GPU, and earns points.";
  return basis == Basis::Estimated ? "Speed is estimated, and the rubric gives points for that."
                                   : "Speed is only estimated, and earns no points.";
}

std::string source_of(const PlannedSubmission& submission) {
  return submission.key.empty()
             ? ""
             : fmt::format("work/sources/{}/{}", submission.key, submission.main);
}

std::string progress_text(const Grade& grade, const Plan& plan, size_t done, size_t all,
                          const Style& style) {
  const std::string words = score_words(grade, plan);
  return fmt::format("[{:>{}}/{}] {}   {}\n", done, std::to_string(all).size(), all,
                     printable(who_words(grade.submission.id, grade.submission.name)),
                     grade.verdict == "correct" ? style.good(words) : style.bad(words));
}

std::string gradebook_text(const Gradebook& book, const fs::path& out, const Style& style) {
  std::map<std::string, int> verdicts;
  std::map<std::string, std::vector<std::string>>
      ungraded;  // by reason, as a broken machine gives one to all
  size_t flagged = 0;
  for (const Grade& grade : book.grades) {
    ++verdicts[grade.verdict];
    flagged += flag_words(grade).empty() ? 0 : 1;
    if (!grade.score)
      ungraded[grade.problem].push_back(who_words(grade.submission.id, grade.submission.name));
  }
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts)
    counts.push_back(fmt::format("{} {}", count, verdict));
  std::string text = fmt::format("\n{}   {}: {}\n", style.bold(book.plan.lab),
                                 counted(book.grades.size(), "submission"), join(counts, ", "));
  for (const auto& [problem, who] : ungraded) {
    text += fmt::format(
        "\nUngraded: {}\n{}",
        who.size() <= 3 ? printable(join(who, "; ")) : counted(who.size(), "submission"),
        quoted_lines(problem, 2, 12));
  }
  text += section_text("No submission", names_of(book.missing)) +
          section_text("Not on the roster", names_of(book.not_enrolled)) +
          section_text("Files that belong to no student", book.plan.strays);
  const auto file = [&](const char* name) { return printable(display_path(out / name)); };
  text += fmt::format("\nThe class page is {}{}.\n", file("class.html"),
                      flagged > 0 ? fmt::format(", which flags {} for a look", flagged) : "");
  if (!book.column.empty())
    text += fmt::format("The sheet to upload is {}, with the grades in \"{}\".\n",
                        file("upload.csv"), printable(book.column));
  return text;
}

}  // namespace warplab
