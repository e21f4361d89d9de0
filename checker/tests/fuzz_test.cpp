#include "tests/fuzz/targets.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

TEST_CASE("every input that fuzzing once found a fault with is now handled") {
  int inputs = 0;
  for (const auto& target : fuzz::targets()) {
    for (const fs::path& file :
         files_in(course_folder() / "checker/tests/fuzz/found" / target.first, "")) {
      INFO(file);
      CHECK_NOTHROW(target.second(read_file(file)));
      ++inputs;
    }
  }
  CHECK(inputs > 0);
}

}  // namespace warplab::testing
