#include "report/grades/notice_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace warplab {
namespace {

std::string subjects_words(const std::vector<std::string>& subjects, size_t most) {
  const size_t shown = std::min(subjects.size(), most);
  return join({subjects.begin(), subjects.begin() + shown}, "; ") +
         (shown < subjects.size() ? fmt::format("; and {} more", subjects.size() - shown) : "");
}

}  // namespace

std::string notice_words(const Notice& notice, size_t most_subjects) {
  using Kind = Notice::Kind;
  const std::string list = subjects_words(notice.subjects, most_subjects) + ".";
  switch (notice.kind) {
    case Kind::Remembered:
      return "Remembered from the last run: " + list;
    case Kind::FileChanged:
      return "A file has changed since it was given, and the saved copy is used. To use the new "
             "version, give the option again: " +
             list;
    case Kind::PlanDamaged:
      return "work/plan.json is damaged, so the earlier rubric, roster and adjustments are not "
             "remembered. Give them again.";
    case Kind::SubmissionsKept:
      return "Not in this download, and kept from the last run: " + list;
    case Kind::SubmissionsReplaced:
      return "The download has other files than the last run graded, and replaces them for: " +
             list;
    case Kind::ScoresChanged:
      return "Scores that differ from the last run: " + list;
    case Kind::IgnoredColumns:
      return "These columns of the adjustments are ignored, and students do not see them: " + list;
    case Kind::UnusedAdjustments:
      return "These students have no submission, so their adjustments have no effect. To grade "
             "them "
             "anyway, give a score, which may be 0: " +
             list;
    case Kind::LatenessUnknown:
      return "The rubric has a late penalty, but whether this work is late cannot be told, so it "
             "lost nothing: " +
             list +
             " Blackboard needs late.due in the rubric, and Moodle needs its worksheet with the "
             "Status column in English. You can also use the column \"late\" of --adjust.";
    case Kind::EveryoneLate:
      return "Every submission is late. Check late.due in the rubric.";
    case Kind::NothingCompiles:
      return "No submission compiles. Check --lab and the download before you upload anything.";
    case Kind::NotCompared:
      return join(notice.subjects, " ");
    case Kind::OldRoster:
      return "upload.csv is based on the roster of an earlier run. If anyone has entered a grade "
             "on "
             "the platform since then, uploading it would undo that. Export the gradebook again "
             "and give it as --roster before you upload.";
    case Kind::NobodyOnRoster:
      return "None of the submissions is on the roster, so the upload has no new grades. Check "
             "that "
             "both come from the same course and assignment.";
    case Kind::ColumnAdded:
      return "The roster has no assignments, so a column was added. Canvas will offer to create "
             "it.";
    case Kind::TextColumnAdded:
      return "The roster has no assignments, so a column was added. Blackboard will create it as "
             "text, worth 0 points. Change its type and its points after the upload.";
    case Kind::NoPointsPossible:
      return "The roster does not say how many points the column is worth, so the grades are in "
             "the "
             "rubric's points.";
    case Kind::NoModifiedColumn:
      return "The worksheet has no column \"Last modified (grade)\", and Moodle refuses an upload "
             "without it. Download the worksheet again.";
    case Kind::AboveMaximum:
      return "Moodle ignores a grade above the maximum, so the upload has the maximum for: " + list;
    case Kind::ExcuseByHand:
      return "An upload cannot excuse a student on this platform. Excuse these by hand: " + list;
    case Kind::NoFileForFeedback:
      return "Canvas attaches feedback to a file that the student uploaded, and none is known for "
             "these, so they are not in feedback.zip. Send their pages from feedback/ by hand: " +
             list;
    case Kind::GroupFeedback:
      return "There is no feedback.zip, because with group submissions Moodle might give its pages "
             "to the wrong students. Attach the pages in feedback/ by hand.";
  }
  return "";
}

}  // namespace warplab
