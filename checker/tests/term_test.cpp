// The term's gradebook.
#include "instructor/term/term.hpp"

#include <string>
#include <vector>

#include "report/grades/term_reports.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

Json scored(const std::string& id, const Json& score, const Json& more = Json::object()) {
  Json entry{{"id", id}, {"name", "Student " + id}, {"score", score}, {"platform", "canvas"}};
  entry.update(more);
  return entry;
}

Json absent(const std::string& id, const Json& more = Json::object()) {
  Json entry = scored(id, nullptr, more);
  entry.erase("score");
  return entry;
}

Json on_moodle(const std::string& id, const std::string& name, double score,
               const Json& email = nullptr) {
  return scored(id, score, {{"name", name}, {"platform", "moodle"}, {"email", email}});
}

class Gradings {
 public:
  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }

  void add(const std::string& lab, double out_of, const std::vector<Json>& students) {
    Json results{{"format", 1},
                 {"lab", lab},
                 {"out_of", out_of},
                 {"submissions", Json::array()},
                 {"missing", Json::array()}};
    for (const Json& one : students)
      results[one.contains("score") ? "submissions" : "missing"].push_back(one);
    request.folders.push_back(*this / std::to_string(request.folders.size()));
    write_file(request.folders.back() / "results.json", dump(results));
  }

  // Without the headings.
  std::string rows() const {
    const std::string sheet = term_csv(combine_gradings(request));
    return sheet.substr(sheet.find('\n') + 1);
  }
  std::string refusal() const {
    return error_from([&] { combine_gradings(request); });
  }

  TermRequest request;

 private:
  TemporaryFolder folder_;
};

}  // namespace

TEST_CASE("term: totals follow the weights, and excused, missing and ungraded work differ") {
  Gradings term;
  const Json excused{{"excused", true}};
  term.add("04-bank-conflicts", 10,
           {scored("A", 5), scored("B", 2, excused), absent("C"), scored("D", nullptr),
            scored("E", 1, {{"kept_score", 9}}), absent("F", excused)});
  term.add(
      "01-naive-sobel", 100,
      {scored("A", 80), scored("B", 70), scored("C", 60), scored("D", 90), absent("F", excused)});
  term.request.weights = {"4=3"};
  CHECK(term.rows() ==
        "A,Student A,80,5,57.5,,\n"
        "B,Student B,70,EX,70,,\n"
        "C,Student C,60,missing,15,,\n"
        "D,Student D,90,ungraded,,,No total. Not graded yet: 04-bank-conflicts.\n"
        "E,Student E,missing,9,67.5,,Entered on the platform: 04-bank-conflicts.\n"
        "F,Student F,EX,EX,,,No total. Excused from every lab that counts.\n");

  term.request.drop_lowest = 1;
  const std::string rows = term.rows();
  CHECK_CONTAINS(rows, "A,Student A,80,5,80,04-bank-conflicts,\n");
  CHECK_CONTAINS(rows, "B,Student B,70,EX,70,,\n");
  CHECK_CONTAINS(rows, "C,Student C,60,missing,60,04-bank-conflicts,\n");
  CHECK_CONTAINS(rows, "D,Student D,90,ungraded,,,");

  term.request.weights = {"bank-conflicts=0"};
  CHECK_CONTAINS(term.refusal(), "would leave no score");
  term.request.drop_lowest = 0;
  CHECK_CONTAINS(term.rows(), "D,Student D,90,ungraded,90,,\n");
}

TEST_CASE("term: of two equally low scores, the one with more weight is dropped") {
  Gradings term;
  term.add("01-a", 10, {scored("A", 5)});
  term.add("02-b", 100, {scored("A", 50)});
  term.add("03-c", 20, {scored("A", 20)});
  term.request.weights = {"02=2,5"};
  term.request.drop_lowest = 1;
  CHECK(term.rows() == "A,Student A,5,50,20,75,02-b,\n");
}

TEST_CASE("term: Moodle's students are matched though their numbers change with the assignment") {
  Gradings term;
  term.add("01-a", 10, {on_moodle("7", "Student O'A", 1), on_moodle("8", "Student B", 2)});
  term.add("02-b", 10, {on_moodle("8", "Student OA", 3), on_moodle("31", "Student B", 4)});
  CHECK(term.rows() == "8,Student B,2,4,30,,\n7,Student O'A,1,3,20,,\n");
  term.add("03-c", 10, {on_moodle("40", "Student B", 5), on_moodle("41", "Student B", 6)});
  CHECK_CONTAINS(term.refusal(), "several students are called \"Student B\"");

  Gradings namesakes;
  namesakes.add("01-a", 10, {on_moodle("1", "B", 1, "x@b"), on_moodle("2", "B", 2, "y@b")});
  namesakes.add("02-b", 10, {on_moodle("3", "B", 4, "Y@b"), on_moodle("4", "B", 3, "x@b")});
  CHECK(namesakes.rows() == "1,B,x@b,1,3,20,,\n2,B,Y@b,2,4,30,,\n");
}

TEST_CASE("term: sections of one lab are joined, and what is doubtful is refused") {
  Gradings term;
  const Json excused = absent("C", {{"excused", true}});
  term.add("01-a", 10, {scored("A", 1), absent("B"), excused});
  term.add("01-a", 10, {absent("A"), scored("B", 2), excused});
  term.request.folders.push_back(term / "0/");
  CHECK_CONTAINS(term.rows(), "A,Student A,1,10,,\nB,Student B,2,20,,\nC,Student C,EX,");

  for (const auto& [weights, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"2=1"}, "names none of the graded labs"},
           {{"1"}, "such as 4=2"},
           {{"1=-1"}, "such as 4=2"},
           {{"1=nan"}, "such as 4=2"},
           {{"1=0"}, "every lab has a weight of 0"},
           {{"1=1", "a=2"}, "given twice"}}) {
    term.request.weights = weights;
    CHECK_CONTAINS(term.refusal(), cause);
  }
  term.request.weights.clear();
  term.add("02-b", 10, {scored("Z", 1)});
  CHECK(combine_gradings(term.request).unmatched_labs.size() == 2);
  term.add("01-a", 10, {scored("A", 3)});
  CHECK_CONTAINS(term.refusal(), "Student A (A) has a result for 01-a in both");

  const fs::path results = term.request.folders.back() / "results.json";
  write_file(results, R"({"format": 2})");
  CHECK_CONTAINS(term.refusal(), "from a later release");
  write_file(results, R"({"format": 1, "lab")");
  CHECK_CONTAINS(term.refusal(), "is damaged");
  fs::remove(results);
  CHECK_CONTAINS(term.refusal(), "has no results.json");
}

TEST_CASE("term: the command reads the release's folders, keeps names as text and harms no file") {
  Gradings term;
  term.add("04-bank-conflicts", 10,
           {scored("11", 10), scored("15", 5, {{"name", "=1+<script>x</script>"}})});
  const auto run = [&](const fs::path& out) {
    return run_to_end({{tools_folder() / "warplab", "gradebook", term / "0",
                        checker_folder() / "tests/release-5d0c7e7/grading", "--out", out, "--json",
                        term / "term.json"}},
                      60);
  };
  REQUIRE(run(term / "term.csv").succeeded());
  const std::string sheet = read_file(term / "term.csv");
  CHECK_CONTAINS(sheet, "01-naive-sobel (out of 20),04-bank-conflicts (out of 10),total (%)");
  CHECK_CONTAINS(sheet, "11,Student 11,16.25,10,90.63,,\n");
  CHECK_CONTAINS(sheet, "14,Di,missing,missing,0,,\n");
  CHECK_CONTAINS(sheet, "15,'=1+<script>");
  CHECK_CONTAINS(read_file(term / "term.html"), "=1+&lt;script&gt;");
  CHECK(Json::parse(read_file(term / "term.json"))["students"].size() == 5);
  CHECK(run(term / "term.csv").succeeded());

  write_file(term / "canvas.csv", "Student,ID\n");
  CHECK_CONTAINS(run(term / "canvas.csv").output, "already exists");
  CHECK(read_file(term / "canvas.csv") == "Student,ID\n");
  CHECK_FALSE(fs::exists(term / "canvas.html"));
}

}  // namespace warplab::testing
