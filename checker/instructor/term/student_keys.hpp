// Tells which entries of different gradings are the same student.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "instructor/term/lab_results.hpp"

namespace warplab {

// Most platforms give a student one id for the whole course. Moodle gives a new participant number
// in every assignment, so its students are matched by email address, or else by name.
class StudentKeys {
 public:
  // Throws Error if two students cannot be told apart.
  explicit StudentKeys(const std::vector<LabResults>& gradings);

  // Equal for two entries if they are the same student.
  std::string key_of(const LabResult& student) const;

 private:
  enum class MatchBy : uint8_t { Id, Email, Name };

  bool is_moodle_;
  std::map<std::string, MatchBy> match_by_;  // for Moodle, by the letters of a name
};

}  // namespace warplab
