// feedback.zip: the feedback pages, under the names that a platform's bulk upload accepts.
#pragma once

#include <optional>
#include <string>

#include "instructor/archive/archive.hpp"
#include "instructor/grading/store.hpp"
#include "model/grading/gradebook.hpp"

namespace warplab {

class FeedbackZip {
 public:
  explicit FeedbackZip(const Store& store)
      : draft_(store.work() / "feedback.zip"), file_(store.out() / "feedback.zip") {}

  // A page that the platform could not give to the right student is left out, with a notice.
  void add(const Grade& grade, const std::string& page, Notices& notices);

  // Replaces the file, or removes it if no page was added. Returns the number of pages.
  size_t finish();

 private:
  fs::path draft_;  // in work/, where a killed run may leave its pieces
  fs::path file_;
  std::optional<ZipWriter> writer_;
  size_t pages_ = 0;
};

}  // namespace warplab
