// A whole term's grades, from several labs' gradings. docs/gradebook.md describes the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

struct TermLab {
  std::string name;
  double out_of = 100;
  double weight = 1;
};

struct TermScore {
  enum class Status : uint8_t { Missing, Graded, Excused, Ungraded };

  Status status = Status::Missing;
  double points = 0;           // of the lab's `out_of`, and 0 unless it is graded
  bool from_platform = false;  // someone entered it on the course platform, in place of ours
  bool dropped = false;
};

struct TermStudent {
  std::string id;
  std::string name;
  std::string email;
  std::vector<TermScore> scores;  // one per lab
  // In percent. There is none while a lab that counts is ungraded, or if all of them are excused.
  std::optional<double> total;
};

struct Term {
  std::vector<TermLab> labs;
  std::vector<TermStudent> students;
  size_t drop_lowest = 0;
  // Labs that have no student in common with any other, which suggests a wrong folder.
  std::vector<std::string> unmatched_labs;
};

}  // namespace warplab
