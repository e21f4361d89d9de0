// A class's grades, from which all its reports are made.
#pragma once

#include "model/grading/plan.hpp"

namespace warplab {

constexpr const char* kUngraded = "ungraded";

struct ScorePart {
  std::string name;
  double earned = 0;
  double possible = 0;
};

struct Grade {
  PlannedSubmission submission;
  Record record;
  std::string verdict;
  std::optional<double> score;  // none if it is ungraded
  std::string problem;
  std::vector<ScorePart> parts;
  std::vector<std::string> same_as;  // the ids of others that equal it but for names

  // Of its feedback page: safe in any file system and in a link, and unlike every other's.
  std::string file_name() const;
};

struct Student {
  std::string id;
  std::string name;
};

struct Gradebook {
  Plan plan;
  std::vector<Grade> grades;          // without their reports, which only the feedback pages have
  std::vector<Student> missing;       // on the roster, with no submission
  std::vector<Student> not_enrolled;  // a submission, and not on the roster
  std::string column;                 // of the roster, that was filled in

  size_t ungraded() const;
};

}  // namespace warplab
