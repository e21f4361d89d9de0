#include "model/grading/notice.hpp"

#include <algorithm>
#include <string>

namespace warplab {

void add_notice(Notices& notices, Notice::Kind kind, const std::string& subject) {
  auto notice = std::find_if(notices.begin(), notices.end(),
                             [&](const Notice& one) { return one.kind >= kind; });
  if (notice == notices.end() || notice->kind != kind) notice = notices.insert(notice, {kind});
  if (!subject.empty()) notice->subjects.push_back(subject);
}

}  // namespace warplab
