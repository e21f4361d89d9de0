#include "report/grades/class_text.hpp"

#include <fmt/format.h>
#include <string>
#include <vector>

#include "report/grades/score_words.hpp"
#include "support/text.hpp"

namespace warplab {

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

std::vector<std::string> remark_words(const Grade& grade, const Plan& plan) {
  std::vector<std::string> remarks;
  const Adjustment& adjustment = grade.adjustment;
  if (!adjustment.note.empty())
    remarks.push_back("A note from your instructor: " + adjustment.note);
  if (grade.standing.excused) {
    remarks.emplace_back("You are excused from this lab, so the score here does not count.");
  } else if (!grade.standing.kept_cell.empty() && grade.score) {
    remarks.emplace_back(
        "Your instructor has entered a grade by hand, which counts instead of the score here.");
  }
  if (!grade.partner.empty())
    remarks.emplace_back("You share this submission with your partner, who handed it in.");
  if (!grade.group.empty()) remarks.push_back("This is the submission of " + grade.group + ".");
  if (!adjustment.due.empty())
    remarks.push_back("You have an extension to " + adjustment.due + ".");
  if (adjustment.late && !adjustment.late->is_late())
    remarks.emplace_back("You have an extension, so this does not count as late.");
  const int grace_days = plan.scoring.late.grace_days;
  if (grade.lateness.days > 0 && grace_days > 0)
    remarks.push_back(fmt::format("It was handed in {}, and the course allows {} for free.",
                                  lateness_words(grade.lateness),
                                  counted(grace_days, "grace day")));
  remarks.insert(remarks.end(), grade.submission.notes.begin(), grade.submission.notes.end());
  return remarks;
}

std::string adjustment_words(const Grade& grade) {
  const Adjustment& adjustment = grade.adjustment;
  std::vector<std::string> words;
  if (!grade.partner.empty()) words.push_back("same as " + grade.partner);
  if (adjustment.excused) words.emplace_back("excused");
  if (adjustment.score) words.push_back("score " + points_text(*adjustment.score));
  if (adjustment.add) words.push_back("add " + points_text(*adjustment.add));
  if (adjustment.late)
    words.push_back(adjustment.late->is_late() ? lateness_words(*adjustment.late) : "not late");
  if (!adjustment.due.empty()) words.push_back("due " + adjustment.due);
  return join(words, ", ");
}

std::string cell_words(const UploadCell& cell) {
  if (cell.changes())
    return fmt::format("{} → {}", cell.before.empty() ? "empty" : cell.before, cell.ours);
  if (cell.action != UploadCell::Action::Keep) return cell.before;
  return fmt::format("{} stays, where the grading gives {}", cell.before, cell.ours);
}

}  // namespace warplab
