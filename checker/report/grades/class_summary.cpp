#include "report/grades/class_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/grades/class_text.hpp"
#include "report/grades/notice_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostListed = 20;

std::string section_text(const std::string& heading, const std::vector<std::string>& lines,
                         size_t most = kMostListed) {
  if (lines.empty()) return "";
  return fmt::format("\n{} ({}):\n{}", heading, lines.size(),
                     quoted_lines(join(lines, "\n"), 2, most));
}

std::vector<std::string> names_of(const std::vector<Student>& students) {
  std::vector<std::string> names;
  for (const Student& student : students) {
    if (!student.standing.excused) names.push_back(who_words(student.id, student.name));
  }
  return names;
}

std::string verdicts_text(const Gradebook& book, const Style& style) {
  std::map<std::string, int> verdicts;
  // By reason, since a broken machine gives the same one to everybody.
  std::map<std::string, std::vector<std::string>> ungraded;
  for (const Grade& grade : book.grades) {
    ++verdicts[grade.verdict];
    if (grade.needs_attention())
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
        who.size() <= kMostListed ? printable(join(who, "; ")) : counted(who.size(), "submission"),
        quoted_lines(problem, 2, 12));
  }
  return text;
}

// Every grade that is replaced or kept is listed. Only the list of empty cells is cut short.
std::string upload_text(const Gradebook& book) {
  using Action = UploadCell::Action;
  if (book.column.empty()) return "";
  std::map<Action, std::vector<std::string>> lines;
  for (const UploadCell& cell : book.cells)
    lines[cell.action].push_back(who_words(cell.id, cell.name) + ": " + cell_words(cell));
  const auto changes = std::count_if(book.cells.begin(), book.cells.end(),
                                     [](const UploadCell& cell) { return cell.changes(); });
  return fmt::format("\nUploading will change {} in \"{}\".\n", counted(changes, "cell"),
                     printable(book.column)) +
         section_text("New grades", lines[Action::Enter]) +
         section_text("Changes to our earlier grades", lines[Action::Update], SIZE_MAX) +
         section_text("Replaced because of --overwrite", lines[Action::Overwrite], SIZE_MAX) +
         section_text("Kept, because someone else entered them; --overwrite replaces them",
                      lines[Action::Keep], SIZE_MAX) +
         section_text("Excused, and left as they are", lines[Action::Excused], SIZE_MAX);
}

std::string files_text(const Gradebook& book, const fs::path& out) {
  const auto file = [&](const char* name) { return printable(display_path(out / name)); };
  const auto flagged = std::count_if(book.grades.begin(), book.grades.end(),
                                     [](const Grade& grade) { return !flag_words(grade).empty(); });
  std::string text =
      fmt::format("\nThe class page is {}{}.\n", file("class.html"),
                  flagged > 0 ? ", which flags " + counted(flagged, "submission") : "");
  if (!book.similarity.pairs.empty())
    text += fmt::format("{} shows {} of similar code.\n", file("similarity.html"),
                        counted(book.similarity.pairs.size(), "pair"));
  if (!book.column.empty()) text += fmt::format("The sheet to upload is {}.\n", file("upload.csv"));
  if (book.zipped_pages > 0)
    text += fmt::format("The feedback to hand back is {}, with {}.\n", file("feedback.zip"),
                        counted(book.zipped_pages, "page"));
  return text;
}

}  // namespace

std::string grading_notices_text(const Notices& notices) {
  std::string text;
  for (const Notice& notice : notices) {
    const size_t most = notice.kind == Notice::Kind::SubmissionsKept ? 3 : kMostListed;
    text += "\n" + printable(notice_words(notice, most)) + "\n";
  }
  return text;
}

std::string score_change_words(const Grade& grade, std::optional<double> before) {
  const auto words = [](std::optional<double> score) {
    return score ? points_text(*score) : kUngraded;
  };
  return fmt::format("{}: {} → {}", who_words(grade.submission.id, grade.submission.name),
                     words(before), words(grade.score));
}

std::string progress_text(const Grade& grade, const Plan& plan, size_t done, size_t all,
                          const Style& style) {
  const std::string words = score_words(grade, plan);
  return fmt::format("[{:>{}}/{}] {}   {}\n", done, std::to_string(all).size(), all,
                     printable(who_words(grade.submission.id, grade.submission.name)),
                     grade.verdict == "correct" ? style.good(words) : style.bad(words));
}

std::string gradebook_text(const Gradebook& book, const fs::path& out, const Style& style) {
  return verdicts_text(book, style) + section_text("No submission", names_of(book.missing)) +
         section_text("Not on the roster", names_of(book.not_enrolled)) +
         section_text("Files that belong to no student", book.plan.strays) + upload_text(book) +
         grading_notices_text(book.notices) + files_text(book, out);
}

}  // namespace warplab
