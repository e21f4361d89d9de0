// A class's grades, from which all its reports are made.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/grading/notice.hpp"
#include "model/grading/plan.hpp"
#include "model/grading/similarity.hpp"

namespace warplab {

// Grading's own verdicts. The second is for a manual score where there is no check to report.
constexpr const char* kUngraded = "ungraded";
constexpr const char* kManual = "manual";

struct Lateness {
  enum class Kind : uint8_t { Unknown, OnTime, Late };

  Kind kind = Kind::Unknown;
  int days = 0;  // that have begun since the due date, or 0 if only the fact is known

  bool is_late() const { return kind == Kind::Late; }
};

// What the instructor decided about one student. docs/adjustments.md describes the file.
struct Adjustment {
  std::optional<double> score;
  std::optional<double> add;
  bool excused = false;
  std::optional<Lateness> late;
  std::string due;  // the student's own due date
  std::string note;

  bool is_empty() const {
    return !score && !add && !excused && !late && due.empty() && note.empty();
  }
};

// What the platform's gradebook says about a student.
struct Standing {
  std::string email;
  bool excused = false;
  std::string kept_cell;             // a grade that someone else entered, which stays
  std::optional<double> kept_score;  // the same in the rubric's points, if it is a number
};

struct Student {
  std::string id;
  std::string name;
  Standing standing;
};

// A student who is to be graded. `submission` has their own id and name, even if its files are a
// partner's or a group's. It has no files if there is only a manual score.
struct ClassMember {
  PlannedSubmission submission;
  Lateness lateness;
  Adjustment adjustment;
  bool on_roster = false;
  std::string team;     // the same for all who share a submission, and "" for the others
  std::string partner;  // the id of the student whose submission it is, if that is another
  std::string group;    // the name of the Moodle group whose submission it is
};

struct ScorePart {
  std::string name;
  double earned = 0;
  double possible = 0;  // 0 for a penalty or an adjustment
};

struct Grade : ClassMember {
  Record record;
  std::string verdict;
  std::optional<double> score;  // none if it is ungraded
  std::string problem;
  std::vector<ScorePart> parts;      // they add up to the score
  std::vector<std::string> same_as;  // the ids of others whose code differs only in names
  Standing standing;

  // Of its feedback page: safe in any file system and in a link, and unlike every other's.
  std::string file_name() const;
  bool needs_attention() const { return !score && !standing.excused; }
};

// What becomes of one student's cell in the roster's column.
struct UploadCell {
  enum class Action : uint8_t { Enter, Update, Overwrite, Same, Keep, Excused };

  std::string id;
  std::string name;
  Action action = Action::Same;
  std::string before;
  std::string ours;  // what the grading gives

  bool changes() const { return action <= Action::Overwrite; }
};

struct Gradebook {
  Plan plan;
  std::vector<Grade> grades;          // without their reports, which only the feedback pages have
  std::vector<Student> missing;       // on the roster, with no submission
  std::vector<Student> not_enrolled;  // a submission, and not on the roster
  std::string column;                 // of the roster, that was filled in
  std::vector<UploadCell> cells;      // of those who have a grade or are excused
  size_t zipped_pages = 0;
  Similarity similarity;
  Notices notices;

  size_t ungraded() const;  // not counting the excused
};

}  // namespace warplab
