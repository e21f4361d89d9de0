// From a record to points.
#pragma once

#include "grading/plan.hpp"

namespace warplab {

constexpr const char* kUngraded = "ungraded";

struct ScorePart {
  std::string name;
  double earned = 0;
  double possible = 0;
};

struct Grade {
  Entrant entrant;
  Record record;
  std::string verdict;
  std::optional<double> score;  // none if it is ungraded
  std::string problem;
  std::vector<ScorePart> parts;
  std::vector<std::string> same_as;  // the ids of others that equal it but for names

  // One line on what is wrong, or "".
  std::string reason() const;
  // Of its feedback page: safe in any file system and in a link, and unlike every other's.
  std::string file_name() const;
};

Grade grade_of(const Entrant& entrant, std::optional<Record> record, const Scoring& scoring);

// From 0 at the starter's speed to 1 at `full_at` of the reference's. Each doubling earns alike.
double speed_share(double speedup_vs_starter, double speedup_vs_reference, double full_at);

}  // namespace warplab
