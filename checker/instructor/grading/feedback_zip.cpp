#include "instructor/grading/feedback_zip.hpp"

#include <algorithm>
#include <string>

#include "instructor/intake/owners.hpp"
#include "report/grades/class_text.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// "" if there is no such name.
std::string zip_entry_for(const Grade& grade) {
  const PlannedSubmission& submission = grade.submission;
  // Canvas wants the id of the student and that of one of their files, as in its download.
  if (submission.platform == name_of(Platform::Canvas))
    return submission.prefix.empty() ? "" : submission.prefix + "_feedback.html";
  if (submission.platform != name_of(Platform::Moodle)) return grade.file_name();
  // Moodle splits the folder's name at "_", and takes the second part for the participant.
  std::string name = printable(submission.name.empty() ? "Participant" : submission.name);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return contains("_/\\\n\t", {&c, 1}); }, ' ');
  return name + "_" + submission.id + "_assignsubmission_file/feedback.html";
}

}  // namespace

void FeedbackZip::add(const Grade& grade, const std::string& page, Notices& notices) {
  const std::string entry = zip_entry_for(grade);
  if (entry.empty()) {
    add_notice(notices, Notice::Kind::NoFileForFeedback,
               who_words(grade.submission.id, grade.submission.name));
    return;
  }
  if (!writer_) writer_.emplace(draft_);
  writer_->add(entry, page);
  ++pages_;
}

size_t FeedbackZip::finish() {
  if (writer_) {
    writer_->finish();
    fs::rename(draft_, file_);
  } else {
    fs::remove(file_);
  }
  return pages_;
}

}  // namespace warplab
