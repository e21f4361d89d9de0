// Decides what goes into each cell of the lab's column, and makes the sheet to upload. A platform
// takes every cell of an upload as a change, so the sheet has no other assignment's column, and it
// repeats each cell that must stay.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/roster.hpp"
#include "model/grading/gradebook.hpp"

namespace warplab {

class Upload {
 public:
  // `roster` must outlive it.
  Upload(const Roster& roster, const Plan& plan, const WrittenCells& earlier);

  // Call it once per student on the roster. With no score, and no excuse, the cell stays as it is.
  Standing enter(const RosterEntry& student, std::optional<double> score, bool excused);

  std::string text() const;
  WrittenCells written() const;
  const std::vector<UploadCell>& cells() const { return cells_; }
  const Notices& notices() const { return notices_; }

 private:
  std::string cell_for(const RosterEntry& student, std::optional<double> score, bool excused);
  UploadCell::Action action_for(const RosterEntry& student, const std::string& ours) const;
  std::vector<std::pair<std::string, std::optional<size_t>>> columns() const;

  const Roster& roster_;
  std::string roster_hash_;
  double out_of_;
  double points_;
  bool overwrite_;
  std::map<std::string, WrittenCell> written_;  // these two are by the key of the id
  std::map<std::string, std::string> new_values_;
  std::vector<UploadCell> cells_;
  Notices notices_;
};

// Whether a grade means that the student is excused: Canvas's "EX", and the words that people type.
bool means_excused(const std::string& cell);

}  // namespace warplab
