// The guide's own example, cut out of docs/adding-a-lab.md, added to a course and checked.
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

// Each block of code that follows a line of "`PATH`:".
int write_files_of_guide(const fs::path& root) {
  const std::string guide = read_file(course_folder() / "docs/adding-a-lab.md");
  constexpr std::string_view kOpen = "`:\n\n```cpp\n";
  int count = 0;
  for (size_t at = guide.find(kOpen); at != std::string::npos;
       at = guide.find(kOpen, at + 1), ++count) {
    const size_t name = guide.rfind('`', at - 1) + 1;
    const size_t code = at + kOpen.size();
    write_file(root / guide.substr(name, at - name),
               guide.substr(code, guide.find("```", code) - code));
  }
  return count;
}

}  // namespace

LONG_TEST_CASE("a new lab is two new folders, with no edit elsewhere") {
  const TemporaryFolder root;
  fs::create_directory_symlink(course_folder() / "common", root.path() / "common");
  REQUIRE(write_files_of_guide(root.path()) == 5);

  const auto check_file = [&](const char* file) {
    const fs::path json = root.path() / "out.json";
    const ProcessResult finished =
        run_to_end({{tools_folder() / "warplab", "check", "7", "--on", "simulator", "--file",
                     root.path() / file, "--json", json},
                    {{"WARPLAB_COURSE", root.path()}}},
                   300);
    REQUIRE_MESSAGE(finished.succeeded(), finished.output);
    return Json::parse(read_file(json));
  };
  const Json starter = check_file("labs/07-invert/starter.cu");
  CHECK(starter["complete"] == false);
  CHECK(starter["causes"][0]["kind"] == "uncoalesced");
  CHECK(starter["speed"]["speedup_vs_reference"] < 0.5);
  CHECK(check_file("solutions/07-invert/reference.cu")["complete"] == true);
}

}  // namespace warplab::testing
