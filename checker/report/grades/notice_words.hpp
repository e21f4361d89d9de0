// The sentences for a grading's notices.
#pragma once

#include <string>

#include "model/grading/notice.hpp"

namespace warplab {

// It names at most `most_subjects` students or files, and counts the rest.
std::string notice_words(const Notice& notice, size_t most_subjects);

}  // namespace warplab
