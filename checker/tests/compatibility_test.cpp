// Files that an earlier release wrote must open whole, and labs written against it must still work.
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/rubric.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

// A copy of the release's files.
class Released {
 public:
  Released() {
    fs::copy(course_folder() / "checker/tests/release-5d0c7e7", folder_.path(),
             fs::copy_options::recursive);
  }

  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }

  // Runs warplab in one of the folders as its course, and returns the JSON that it writes.
  Json lab(const fs::path& course, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), tools_folder() / "warplab");
    arguments.insert(arguments.end(), {"--json", *this / "out.json"});
    must_run({arguments, {{"WARPLAB_COURSE", *this / course}}});
    return Json::parse(read_file(*this / "out.json"));
  }

 private:
  TemporaryFolder folder_;
};

// Later releases may add fields, and may reword what is written for people.
void expect_same_fields(const Json& then, const Json& now, const std::string& path) {
  INFO(path);
  if (!then.is_structured()) {
    CHECK(then == now);
    return;
  }
  if (then.is_array()) REQUIRE(then.size() == now.size());
  for (const auto& field : then.items()) {
    const Json& ours = then.is_array() ? now.at(std::stoul(field.key())) : now.at(field.key());
    expect_same_fields(field.value(), ours, path + "/" + field.key());
  }
}

}  // namespace

TEST_CASE(
    "a released workspace keeps its progress and hints, and is checked with a released profile") {
  const Released files;
  const Json listed = files.lab("workspace", {"list"})["labs"];
  REQUIRE(listed.size() == 2);  // this copy of the workspace has only labs 1 and 4
  for (const Json& lab : listed) {
    CHECK(lab["started"] == true);
    CHECK(lab["verdict"] == "correct");
  }
  const Json checked = files.lab(
      "workspace", {"check", "1", "--on", "simulator", "--profile", files / "profile.json"});
  CHECK(checked["verdict"] == "correct");
  CHECK(checked["file"] == (files / "workspace/labs/01-naive-sobel/kernel.cu").string());
  CHECK(checked["speed"]["speedup_vs_reference"].get<double>() ==
        doctest::Approx(0.383).epsilon(0.1));
  CHECK_CONTAINS(must_run({{tools_folder() / "warplab", "hint", "4", "--on", "simulator"},
                           {{"WARPLAB_COURSE", files / "workspace"}}}),
                 "hint 2 of 3");
}

TEST_CASE("every key of a released rubric keeps its meaning") {
  const Rubric rubric = load_rubric(Released() / "rubric.toml", find_lab("1"));
  const Scoring& s = rubric.scoring;
  CHECK(std::vector{s.out_of, s.late_penalty, s.correctness, s.targets, s.speed, s.full_at} ==
        std::vector<double>{20, 0.25, 50, 30, 20, 0.8});
  CHECK(s.basis == Basis::None);
  const CheckSettings& c = rubric.settings;
  CHECK(std::tuple(c.seed, c.memory_mb, c.disk_mb, c.seconds) == std::tuple(7U, 3000U, 256U, 600));
  CHECK(c.sizes.at(0).name() == "640×3");
  CHECK(required(rubric.show_seed));
  CHECK(std::tuple(rubric.slurm.options.at(0), rubric.slurm.at_once, rubric.slurm.per_task) ==
        std::tuple("--time=30", 10, 4));
}

TEST_CASE("a released grading folder gives the same reports from its records") {
  const Released files;
  const Json results = Json::parse(read_file(files / "grading/results.json"));
  const std::string upload = read_file(files / "grading/upload.csv");
  for (const char* report : {"results.json", "upload.csv"}) fs::remove(files / "grading" / report);
  const Store store(files / "grading");
  const Gradebook book = write_reports(store);
  expect_same_fields(results, Json::parse(read_file(files / "grading/results.json")), "");
  CHECK(read_file(files / "grading/upload.csv") == upload);
  CHECK_CONTAINS(read_file(files / "grading/feedback/12.html"), "wrapped past 255");
  CHECK(store.job(book.plan.submissions.at(0).key).settings.sizes.at(0).width == 640);
}

LONG_TEST_CASE("a regrade in a released folder remembers its rubric, its class and its upload") {
  const Released files;
  write_file(files / "regrade/12.cu", read_file(reference_file(find_lab("1"))));
  // The release's grades were uploaded, and then one of them was changed by hand.
  write_file(files / "export.csv",
             replace_all(read_file(files / "grading/upload.csv"), ",7.5", ",9"));
  std::vector<std::string> command{
      tools_folder() / "warplab", "grade",    files / "regrade",   "--lab", "1", "--out",
      files / "grading",          "--roster", files / "export.csv"};
  if (!has_namespaces()) command.emplace_back("--weak-sandbox");
  CHECK_CONTAINS(must_run({command}), "1 to check, 2 checked already");
  CHECK(read_file(files / "grading/upload.csv") ==
        "Student,ID,Section,Lab 1 (9)\nPoints Possible,,,10\n"
        "Ada,11,A,8.13\nBo,12,A,7.5\nCy,13,A,9\nDi,14,A,\n");
  const Json results = Json::parse(read_file(files / "grading/results.json"));
  CHECK(results["seed"] == 7);
  CHECK(results["submissions"][0]["score"] == 16.25);
  const Store store(files / "grading");
  CHECK(store.job(required(store.plan()).submissions.at(0).key).settings.sizes.at(0).width == 640);
}

LONG_TEST_CASE("graded again into a released folder, a class gets the same scores") {
  const Released files;
  const std::string upload = read_file(files / "grading/upload.csv");
  fs::remove(files / "grading/upload.csv");
  std::vector<std::string> command{tools_folder() / "warplab",
                                   "grade",
                                   files / "submissions",
                                   "--lab",
                                   "1",
                                   "--out",
                                   files / "grading",
                                   "--rubric",
                                   files / "rubric.toml",
                                   "--roster",
                                   files / "roster.csv"};
  if (!has_namespaces()) command.emplace_back("--weak-sandbox");
  must_run({command});
  CHECK(read_file(files / "grading/upload.csv") == upload);
}

TEST_CASE("an instructor's lab that was written against the release still works") {
  const Released files;
  fs::copy(files / "workspace/common", files / "own-lab/common");
  const Json starter = files.lab("own-lab", {"check", "7", "--on", "simulator"});
  CHECK(starter["lab"] == "07-invert");
  CHECK(starter["complete"] == false);
  CHECK(starter["causes"][0]["kind"] == "uncoalesced");
  const fs::path reference = files / "own-lab/solutions/07-invert/reference.cu";
  CHECK(files.lab("own-lab",
                  {"check", "7", "--on", "simulator", "--file", reference})["complete"] == true);
}

}  // namespace warplab::testing
