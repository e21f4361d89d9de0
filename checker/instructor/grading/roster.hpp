// The platform's own sheet of students, with the column for this lab's grades.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/sheet.hpp"
#include "instructor/intake/owners.hpp"

namespace warplab {

struct RosterEntry {
  std::string id;
  std::string name;
  std::string email;
  std::string cell;  // in the lab's column
  // Only Moodle's worksheet has these.
  std::string group;  // if the column's heading is translated, this may be some other cell
  std::optional<std::string> status;
  std::string submitted_at;
};

// Where the parts of a platform's sheet are.
struct RosterLayout {
  Platform platform = Platform::Plain;
  size_t id = 0;
  std::vector<size_t> names;
  size_t grade = 0;
  std::optional<size_t> points_row;  // Canvas's "Points Possible"
};

class Roster {
 public:
  // `column` names the one for the grades, in whole or in part; "" leaves it to the lab's name.
  // Throws Error, with `name` for the file's, if the students or the column cannot be told.
  Roster(const std::string& text, const std::string& name, const std::string& column,
         const std::string& lab);

  Platform platform() const { return layout_.platform; }
  const Sheet& sheet() const { return sheet_; }
  const RosterLayout& layout() const { return layout_; }

  const std::string& grade_heading() const { return sheet_.header()[layout_.grade]; }
  bool has_new_column() const { return has_new_column_; }
  // What the column is out of, if the sheet says.
  std::optional<double> points() const { return points_; }

  // One per student, in the sheet's order.
  const std::vector<RosterEntry>& entries() const { return entries_; }
  const RosterEntry* find(const std::string& id) const;
  // "" for a row that is not a student's.
  std::string id_in(const Row& row) const;

 private:
  void choose_column(const std::string& column, const std::string& lab);
  void read_points();
  RosterEntry entry_in(const Row& row) const;
  void read_entries();

  Sheet sheet_;
  RosterLayout layout_;
  bool has_new_column_ = false;
  std::optional<double> points_;
  std::optional<size_t> email_;
  std::optional<size_t> group_;
  std::optional<size_t> status_;
  std::optional<size_t> submitted_at_;
  std::vector<RosterEntry> entries_;
  std::map<std::string, size_t> by_key_;
};

// The number in Moodle's "Participant 123", in any language, or "".
std::string participant_in(const std::string& cell);

}  // namespace warplab
