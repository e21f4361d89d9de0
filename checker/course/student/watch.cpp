#include "course/student/watch.hpp"

#include <thread>

#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warplab {

std::string Watcher::contents() const {
  try {
    std::string hashes = content_hash(read_file(file_));
    for (const char* extension : {".cuh", ".hpp", ".h"}) {
      for (const fs::path& header : files_in(fs::absolute(file_).parent_path(), extension)) {
        if (fs::is_regular_file(header)) hashes += content_hash(read_file(header));
      }
    }
    return hashes;
  } catch (const std::exception&) {
    return "";
  }
}

void Watcher::wait_for_change() {
  for (std::string last = seen_;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(120));
    throw_if_interrupted();
    const std::string now = contents();
    if (!now.empty() && now != seen_ && now == last) {
      seen_ = now;
      return;
    }
    last = now;
  }
}

}  // namespace warplab
