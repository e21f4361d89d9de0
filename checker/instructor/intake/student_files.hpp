// One student's source files, and how they include one another.
#pragma once

#include <map>
#include <set>

#include "instructor/intake/download.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

struct StudentFile {
  const SubmittedFile* handed;
  std::string name;  // plain, and as the student would have meant it
  std::string text;
  bool is_course_header = false;  // a copy of one of the course's headers, for which ours is used
};

// A file and all that it includes, ready to be written out.
struct Layout {
  std::map<std::string, std::string> files;  // texts, by safe relative paths
  std::string main;
  std::vector<const StudentFile*> included;
  std::string whole_text;
};

class StudentFiles {
 public:
  // Of the files that have one name, it keeps the latest.
  StudentFiles(const Lab& lab, const Submission& submission);

  const std::vector<StudentFile>& all() const { return files_; }

  // A header is put wherever it is looked for, though its letter case, its folder or its ending
  // has changed on the way to us.
  Layout lay_out(const StudentFile& main) const;

 private:
  std::string name_of(const std::string& path) const;
  const StudentFile* find(const StudentFile& from, const std::string& wanted) const;
  void add(const StudentFile& file, const fs::path& place, Layout& layout) const;

  Platform platform_;
  std::vector<StudentFile> files_;
};

}  // namespace warplab
