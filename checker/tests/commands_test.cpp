#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

TEST_CASE("a lab is found by number, name or folder") {
  for (const char* word :
       {"4", "04", "04-bank-conflicts", "bank-conflicts", "labs/04-bank-conflicts/"}) {
    CHECK(find_lab(word).name == "04-bank-conflicts");
  }
  for (const char* word : {"", "99", "40", "bank"}) CHECK_THROWS(find_lab(word));
}

TEST_CASE("start and reset never lose work") {
  const Course course;
  const fs::path folder = course / "labs/01-naive-sobel";
  const std::string starter = read_file(folder / "starter.cu");
  CHECK(course.lab({"start", "1"}).succeeded());
  CHECK(read_file(folder / "kernel.cu") == starter);

  write_file(folder / "kernel.cu", "first");
  CHECK_CONTAINS(course.lab({"start", "1"}).output, "there already");
  CHECK_CONTAINS(course.lab({"reset", "1"}).output, "kernel.backup-1.cu");
  write_file(folder / "kernel.cu", "second");
  CHECK(course.lab({"reset", "1"}).succeeded());
  CHECK(read_file(folder / "kernel.cu") == starter);
  CHECK(read_file(folder / "kernel.backup-1.cu") == "first");
  CHECK(read_file(folder / "kernel.backup-2.cu") == "second");

  CHECK(course.lab({"list", "--json", (folder / "kernel.cu").string()}).exit_code == 2);
  CHECK(read_file(folder / "kernel.cu") == starter);
}

TEST_CASE("wrong usage exits 2 and names the cause") {
  const Course course;
  const std::vector<std::pair<std::vector<std::string>, std::string>> usages{
      {{"check", "99"}, "there is no lab \"99\""},
      {{"check"}, "LAB"},
      {{"check", "1", "--file", "absent.cu"}, "there is no file absent.cu"},
      {{"check", "1", "--file", "/"}, "not a file"},
      {{"check", "1", "--on", "cpu"}, "cpu"},
      {{"check", "1", "--seed", "-3"}, "whole number"},
      {{"check", "all", "--file", "a.cu"}, "one lab"},
      {{"check", "all", "--case", "1"}, "one lab"},
      {{"check", "1", "--case", "99"}, "there is no case 99"},
      {{"chekc", "1"}, "chekc"}};
  for (const auto& usage : usages) {
    const ProcessResult finished = course.lab(usage.first);
    CHECK(finished.exit_code == 2);
    CHECK_CONTAINS(finished.output, usage.second);
  }
}

TEST_CASE("progress in format 1 opens, and counts only while the kernel is unchanged") {
  const Course course;
  const fs::path progress = course / ".warplab/progress.json";
  write_file(course / "labs/01-naive-sobel/kernel.cu", "a");
  write_file(progress, R"({"format": 1, "labs": {"01-naive-sobel": {
      "source_hash": "d228cb696f1a8caf78912b704e4a8964", "verdict": "correct", "complete": true,
      "speedup_vs_reference": 0.5, "measured": true}}})");
  const ProcessResult listed = course.lab({"list", "--json", (course / "list.json").string()});
  CHECK_CONTAINS(listed.output, "complete, 0.50× the reference");
  CHECK_CONTAINS(listed.output, "start 2");
  CHECK(Json::parse(read_file(course / "list.json"))["labs"][1]["complete"] == true);

  write_file(course / "labs/01-naive-sobel/kernel.cu", "b");
  CHECK_CONTAINS(course.lab({"list"}).output, "not checked since");

  write_file(progress, R"({"format": 2})");
  CHECK_CONTAINS(course.lab({"list"}).output, "later release");
  write_file(progress, "{");
  CHECK_CONTAINS(course.lab({"list"}).output, "damaged");
  CHECK(read_file(progress) == "{");
}

}  // namespace warplab::testing
