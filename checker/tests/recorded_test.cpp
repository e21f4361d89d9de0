// The simulator against what the same programs printed on an H100. programs/record.sh records.
#include <cmath>

#include "build_config.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

// The recorded line is "NAME<tab>~ RELATIVE ABSOLUTE VALUE...".
bool is_near(const std::string& line, const std::string& recorded) {
  const size_t start = recorded.find("\t~ ");
  if (start == std::string::npos || line.compare(0, start + 3, recorded, 0, start + 3) != 0)
    return false;
  const std::vector<std::string> ours = split(line.substr(start + 3), ' ');
  const std::vector<std::string> theirs = split(recorded.substr(start + 3), ' ');
  const auto number = [](const std::string& text) { return std::strtod(text.c_str(), nullptr); };
  const auto near = [&](const std::string& one, const std::string& other) {
    const double a = number(one);
    const double b = number(other);
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= number(theirs[0]) * std::abs(b) + number(theirs[1]);
  };
  return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), near);
}

}  // namespace

LONG_TEST_CASE("instructions, textures and runtime calls give what an H100 gave") {
  std::vector<fs::path> files = files_in(program_file("recorded"), ".cu");
  files.push_back(program_file("hardware/texture_samples.cu"));
  std::vector<RunResult> results(files.size());
  parallel_for(files.size(), [&](size_t i) { results[i] = run_program(captured(files[i])); });
  for (size_t i = 0; i < files.size(); ++i) {
    INFO(files[i]);
    CHECK(results[i].exit_code == 0);
    if (files[i].stem() != "runtime_errors" && files[i].stem() != "streams")
      CHECK_MESSAGE(results[i].findings.empty(), shown(results[i]));
    // The records are from CUDA 13, which gave a launch of a bad shape another code.
    if (starts_with(config::kNvccVersion, "12"))
      results[i].printed =
          replace_all(results[i].printed, "cudaErrorInvalidConfiguration", "cudaErrorInvalidValue");
    const std::vector<std::string> ours = split(results[i].printed, '\n');
    const std::vector<std::string> theirs =
        split(read_file(fs::path(files[i]).replace_extension(".txt")), '\n');
    REQUIRE(ours.size() == theirs.size());
    for (size_t line = 0; line < ours.size(); ++line) {
      CHECK_MESSAGE((ours[line] == theirs[line] || is_near(ours[line], theirs[line])), ours[line],
                    "\n", theirs[line]);
    }
  }
}

}  // namespace warplab::testing
