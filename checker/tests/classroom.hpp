// A class's submissions and its grades, for the tests of `grade`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/grading/gradebook.hpp"
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

using Files = std::map<std::string, std::string>;

void write_files(const fs::path& folder, const Files& files);
// The bytes of a zip.
std::string zipped(const Files& files);

// The files in a zip.
Files unzipped(const fs::path& zip);

// A kernel for Classroom::grade_unchecked, which earns 60, 80 or 100 under the default rubric.
std::string kernel_meeting(int targets);

// Lab 1's starter, with host code at the start of launch() and the system's headers for it.
std::string sobel_running(const std::string& host_code);

// Where this machine has no namespaces, the tests that need them are skipped.
bool has_namespaces();

bool has_notice(const Gradebook& book, Notice::Kind kind);

class Classroom {
 public:
  explicit Classroom(const Files& submissions);

  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }
  // `grade` for lab 1 on the simulator, from "in" to "out", in the best sandbox that there is.
  Command command(std::vector<std::string> options = {}) const;
  ProcessResult grade(const std::vector<std::string>& options = {}) const;

  // The same in this process, but with no compiler: a record is made up from each kernel_meeting().
  // `inputs` has the text of any of "rubric", "roster", "adjust" and "adjust2", and a "column".
  Gradebook grade_unchecked(const Files& inputs = {}, bool overwrite = false) const;
  // Replaces the download.
  void download(const Files& submissions) const;

  std::string upload() const { return read_file(*this / "out/upload.csv"); }
  // The text of every report.
  Files reports() const;
  Json results() const;
  Json student(const std::string& id) const;
  std::string feedback(const std::string& id) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace warplab::testing
