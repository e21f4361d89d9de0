#include "model/grading/gradebook.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warplab {

std::string Grade::file_name() const {
  constexpr size_t kLongest = 60;
  std::string name = submission.id.substr(0, kLongest);
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 &&
        (&c == name.data() || (c != '-' && c != '.')))
      c = '_';
  }
  return (name == submission.id ? name : name + "~" + content_hash(submission.id).substr(20)) +
         ".html";
}

size_t Gradebook::ungraded() const {
  return std::count_if(grades.begin(), grades.end(),
                       [](const Grade& grade) { return grade.needs_attention(); });
}

}  // namespace warplab
