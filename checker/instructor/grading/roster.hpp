// The platform's own sheet of students, to be filled in and uploaded again.
#pragma once

#include <map>

#include "instructor/intake/owners.hpp"
#include "model/grading/gradebook.hpp"
#include "report/grades/csv.hpp"

namespace warplab {

class Roster {
 public:
  // `column` names the one for the grades, in whole or in part; "" leaves it to the lab's name.
  // Throws Error, with `name` for the file's, if the students or the column cannot be told.
  Roster(const std::string& bytes, const std::string& name, const std::string& column,
         const std::string& lab);

  Platform platform() const { return platform_; }
  const std::string& grade_heading() const { return table_[0][grade_]; }
  std::vector<Student> students() const;

  // `shares` are from 0 to 1, by key. They are scaled to the sheet's own points, or if it gives
  // none to `out_of`. Every other cell stays as it is.
  Table filled(const std::map<std::string, double>& shares, double out_of) const;

  // The same for two spellings of an id: a spreadsheet drops zeros, and people change the case.
  static std::string key_of(const std::string& id);

 private:
  bool recognise(const Table& from_header);
  bool recognise_moodle();
  void choose_column(const std::string& name, const std::string& column, const std::string& lab);
  std::string id_in(const Row& row) const;
  void read_points(const std::string& name);
  std::optional<size_t> column_named(std::initializer_list<const char*> names) const;

  Platform platform_ = Platform::Plain;
  Table table_;  // from the header on, with rows of one length
  size_t id_ = 0;
  std::vector<size_t> name_columns_;
  size_t grade_ = 0;
  double points_ = 0;  // that the column is out of, if the sheet says
  size_t points_row_ = 0;
};

}  // namespace warplab
