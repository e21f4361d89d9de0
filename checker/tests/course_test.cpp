// Hints, watching, experiments and the course's text.
#include <poll.h>
#include <sys/timerfd.h>

#include <thread>

#include <regex>
#include "build_config.hpp"
#include "course/lessons/generated.hpp"
#include "course/student/experiments.hpp"
#include "course/student/hints.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

void wait_for_text(Process& process, const std::string& text) {
  // Waiting on a pipe that nobody writes to gathers the output, and leaves the process running.
  for (int tenths = 0; tenths < 1200 && !contains(process.output(), text); ++tenths) {
    TimeBudget budget{60};
    const Descriptor timer(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
    const itimerspec soon{{}, {0, 100'000'000}};
    timerfd_settime(timer.get(), 0, &soon, nullptr);
    if (process.wait_for_descriptor(budget, timer.get(), POLLIN)) break;  // it has ended
  }
  CHECK_CONTAINS(process.output(), text);
}

}  // namespace

LONG_TEST_CASE("hints go from a nudge to the lines, and follow the student's kernel") {
  const Course course;
  const fs::path kernel = course / "labs/01-naive-sobel/kernel.cu";
  const auto hint = [&] { return course.lab({"hint", "1", "--on", "simulator"}).output; };
  CHECK_CONTAINS(hint(), "hint 1 of 3: Too many passes");
  CHECK_CONTAINS(hint(), "four neighbouring pixels");
  CHECK_CONTAINS(hint(), "load_words<1>");
  CHECK_CONTAINS(hint(), "hint 3 of 3");
  write_file(kernel, read_file(step_files(find_lab("1")).at(1)));
  CHECK_CONTAINS(hint(), "hint 1 of 3: Too many instructions");
  write_file(kernel, edited(starter_file(find_lab("1")), {{"min(abs(sum), 255)", "abs(sum)"}}));
  CHECK_CONTAINS(hint(), "Large values wrap");
}

TEST_CASE("every target and every kind of finding has three levels of hint") {
  const auto expect_levels = [](const Lab& lab, const CheckResult& result) {
    CHECK(required(topic_for(lab, result)).levels.size() == 3);
  };
  for (const Lab& lab : all_labs()) {
    CheckResult result;
    result.targets.resize(lab.targets.size());
    for (TargetResult& target : result.targets) {
      expect_levels(lab, result);
      target.value = 0;
    }
    expect_levels(lab, result);
  }
  for (int kind = 0; kind <= static_cast<int>(FindingKind::WrongOutput); ++kind) {
    CheckResult result;
    result.add({static_cast<FindingKind>(kind)});
    expect_levels(find_lab("3"), result);
  }
}

LONG_TEST_CASE("watch checks again after a save by renaming, and progress follows") {
  const Course course;
  const fs::path kernel = course / "labs/06-divergent-writes/kernel.cu";
  Process watch(course.command({"watch", "6", "--on", "simulator"}));
  wait_for_text(watch, "Watching");
  fs::remove(kernel);
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  write_file(kernel, read_file(step_files(find_lab("6")).back()));
  wait_for_text(watch, "This lab is complete");
  CHECK_CONTAINS(course.lab({"list"}).output, "complete, ");
}

LONG_TEST_CASE(
    "every experiment runs on the simulator, and has the rows and columns of its record") {
  const std::vector<Experiment> experiments = all_experiments();
  const Json recorded =
      Json::parse(read_file(course_folder() / "docs/h100-experiments.json"))["experiments"];
  REQUIRE(recorded.size() == experiments.size());
  std::vector<std::string> tables(experiments.size());
  parallel_for(tables.size(), [&](size_t i) { tables[i] = run_experiment(experiments[i], false); });
  for (size_t i = 0; i < tables.size(); ++i) {
    const auto rows = table_in(tables[i]);
    REQUIRE(rows.size() == recorded[i]["rows"].size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::vector<std::string> on_gpu = recorded[i]["rows"][row];
      REQUIRE(rows[row].size() == on_gpu.size());
      for (size_t column = 0; column < on_gpu.size(); ++column) {
        INFO(experiments[i].name, ", row ", row, ", column ", column);
        // The simulator runs smaller sizes and estimates its times, so only the words are the same.
        const std::regex numbers("[0-9]+");
        if (row == 0 || column == 0) {
          CHECK(std::regex_replace(rows[row][column], numbers, "N") ==
                std::regex_replace(on_gpu[column], numbers, "N"));
        } else {
          CHECK(std::stod(rows[row][column]) > 0);
        }
      }
    }
  }
}

// Counters, and so the text, depend on the version of nvcc.
LONG_TEST_CASE("the text's excerpts, tables and figures have not drifted" *
               doctest::skip(!starts_with(config::kNvccVersion, "13.0"))) {
  std::map<fs::path, CheckResult> mistakes;
  const Checker checker = [&](const Lab& lab, const fs::path& file) -> const CheckResult& {
    if (file.extension() == ".cu") return ladder_result(file);
    if (mistakes.count(file) == 0)
      mistakes[file] = check(lab, load_source(file), options_for_text());
    return mistakes[file];
  };
  for (const auto& entry : generate_course_text(checker)) {
    CHECK_MESSAGE((read_file(entry.first) == entry.second), entry.first, ": run ./lab docs");
    const std::string& text = entry.second;
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find_first_of("#)", at + 2) - at - 2);
      const bool is_a_path = link.find_first_of(" ,:&") == std::string::npos;
      CHECK_MESSAGE((!is_a_path || fs::exists(entry.first.parent_path() / link)), entry.first,
                    link);
    }
  }
}

}  // namespace warplab::testing
