// A small term on each platform, from the downloads to the cells of its gradebook.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "report/grades/csv.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

struct HandIn {
  std::string id;
  std::string code;
  int days_late = 0;
};

// Plays the platform: it names the downloads, exports its gradebook, and takes uploads.
class FakePlatform {
 public:
  explicit FakePlatform(std::string name) : name_(std::move(name)) {}

  bool is(const char* name) const { return name_ == name; }
  std::string& cell(const std::string& lab, const std::string& id) { return cells_[lab][id]; }

  std::string download(const std::string& lab, const std::vector<HandIn>& work) {
    Files files;
    for (const HandIn& one : work) {
      days_late_[lab][one.id] = one.days_late;
      files[file_name(lab, one)] = one.code;
    }
    return zipped(files);
  }

  std::string exported(const std::string& lab) {
    Table table;
    if (is("canvas")) {
      table = {{"Student", "ID", "Section", "Notes", "Quiz 1 (70)", "Lab 0 (71)", "Lab 1 (72)"},
               {"Points Possible", "", "", "", "5", "10", "10"}};
    } else if (is("moodle")) {
      table = {{"Identifier", "Full name", "Status", "Grade", "Maximum Grade",
                "Last modified (grade)", "Feedback comments"}};
    } else {
      table = {{"Last Name", "First Name", "Username", "Quiz 1 [Total Pts: 5 Score] |70",
                "Lab 0 [Total Pts: 10 Score] |71", "Lab 1 [Total Pts: 10 Score] |72"}};
    }
    for (int number = 11; number <= 16; ++number)
      table.push_back(row_for(lab, std::to_string(number)));
    return csv_text_verbatim(table, Quoting::WhereNeeded);
  }

  // Every cell of an upload is taken as it stands, so any other graded column would do harm.
  void upload(const std::string& lab, const std::string& text) {
    for (const char* other : {"Quiz", "Notes", "Feedback", lab == "0" ? "Lab 1" : "Lab 0"})
      CHECK_FALSE(contains(text, other));
    const Table table = parse_csv(text, ',');
    for (size_t i = is("canvas") ? 2 : 1; i < table.size(); ++i) {
      const Row& row = table[i];
      const std::string id =
          is("moodle") ? row[0].substr(row[0].find(' ') + 1) : row[is("canvas") ? 1 : 2];
      cell(lab, id) = row[is("moodle") ? 2 : 3];
    }
  }

  std::string column(const std::string& lab) {
    std::vector<std::string> cells;
    for (const auto& [id, grade] : cells_[lab]) cells.push_back(grade);
    return join(cells, "|");
  }

 private:
  std::string file_name(const std::string& lab, const HandIn& one) const {
    if (is("canvas"))
      return fmt::format("student{}_{}_5{}_kernel.cu", one.days_late > 0 ? "_LATE" : "", one.id,
                         one.id);
    if (is("moodle")) return fmt::format("Student {0}_{0}_assignsubmission_file/kernel.cu", one.id);
    return fmt::format("Lab {}_{}_attempt_2026-03-0{}-09-00-00_kernel.cu", lab, one.id,
                       1 + one.days_late);
  }

  Row row_for(const std::string& lab, const std::string& id) {
    const std::string name = "Student " + id;
    if (is("canvas")) return {name, id, "S1", "- see me", "-5%", cell("0", id), cell("1", id)};
    if (is("blackboard")) return {id, "Student", id, "4", cell("0", id), cell("1", id)};
    const int days = days_late_[lab][id];
    const std::string status =
        "Submitted for grading" + (days > 0 ? fmt::format(" - {} day 9 hours late", days - 1) : "");
    return {"Participant " + id, name, status, cell(lab, id), "10.00", "-", "- see me"};
  }

  std::string name_;
  std::map<std::string, Files> cells_;
  std::map<std::string, std::map<std::string, int>> days_late_;
};

class Term {
 public:
  // The platforms' students hand in the same files, so the checks' records are shared in `records`.
  Term(const std::string& name, fs::path records) : platform(name), records_(std::move(records)) {}

  fs::path operator/(const std::string& name) const { return folder_.path() / name; }

  // Downloads the work and the gradebook, and returns the command that grades them.
  Command grading(const std::string& lab, const std::vector<HandIn>& work,
                  std::vector<std::string> options) {
    write_file(*this / "download.zip", platform.download(lab, work));
    write_file(*this / "export.csv", platform.exported(lab));
    options.insert(options.begin(),
                   {tools_folder() / "warplab", "grade", *this / "download.zip", "--lab", lab,
                    "--out", *this / lab, "--on", "simulator", "--roster", *this / "export.csv"});
    if (!has_namespaces()) options.emplace_back("--weak-sandbox");
    return {options};
  }

  // The first time, it is killed between two checks. After that it need not wait for one.
  void kill_part_way(const std::string& lab, const Command& command) const {
    Process killed(command);
    const fs::path work = *this / lab / "work";
    while (!fs::exists(work / "plan.json") ||
           (!fs::exists(records_) && files_in(work / "records", ".json").empty()))
      REQUIRE_FALSE(killed.ends_within(0.02));
  }

  std::string grade_and_upload(const std::string& lab, const Command& command) {
    const fs::path own = *this / lab / "work/records";
    for (const fs::path& folder : {own, records_}) fs::create_directories(folder);
    fs::copy(records_, own, fs::copy_options::skip_existing | fs::copy_options::recursive);
    const std::string output = must_run(command);
    fs::copy(own, records_, fs::copy_options::skip_existing | fs::copy_options::recursive);
    platform.upload(lab, read_file(*this / lab / "upload.csv"));
    return output;
  }

  FakePlatform platform;

 private:
  TemporaryFolder folder_;
  fs::path records_;
};

void grade_first_lab(Term& term) {
  FakePlatform& platform = term.platform;
  const std::string starter = read_file(starter_file(find_lab_name("1")));
  const std::string tuned = read_file(reference_file(find_lab_name("1")));
  const std::string disguised = "constexpr int kMine = 7;\n" +
                                replace_all(replace_all(tuned, "magnitude", "size"), "  ", " ");
  // Only Canvas has excused cells in its export, and only Canvas has no times.
  if (platform.is("canvas")) platform.cell("1", "13") = "EX";
  write_file(term / "adjust.csv", std::string("id,same_as,late,score\n14,11,,\n") +
                                      (platform.is("canvas") ? "12,,2,\n" : "13,,,excused\n"));
  const Command first = term.grading(
      "1",
      {{"11", tuned},
       {"12", disguised, 2},
       {"13", "#error\n"},
       {"15", starter},
       {"16", "#error\n"}},
      {"--rubric", term / "rubric.toml", "--adjust", term / "adjust.csv", "--jobs", "1"});
  term.kill_part_way("1", first);
  CHECK_FALSE(fs::exists(term / "1/upload.csv"));
  term.grade_and_upload("1", first);
  const std::string excused = platform.is("canvas") ? "EX" : "";
  CHECK(platform.column("1") == "10|8|" + excused + "|10|6|0");

  const Json similar = Json::parse(read_file(term / "1/results.json"))["similar"];
  CHECK(std::any_of(similar.begin(), similar.end(), [](const Json& pair) {
    return pair["a"] == "11" && pair["b"] == "12" && pair["share"] > 0.9;
  }));
  for (const Json& pair : similar) CHECK(pair["b"] != "14");

  // One grade is changed by hand, and then another student's fixed file is graded on its own.
  platform.cell("1", "15") = "7.5";
  const std::string output = term.grade_and_upload("1", term.grading("1", {{"16", starter}}, {}));
  CHECK(platform.column("1") == "10|8|" + excused + "|10|7.5|6");
  CHECK_CONTAINS(output, "Uploading will change 1 cell");
  CHECK_CONTAINS(output, "7.5 stays");
}

void grade_second_lab(Term& term) {
  const std::string before = term.platform.column("1");
  write_file(term / "adjust.csv", "id,score,note\n13,90,Shown in person\n");
  term.grade_and_upload(
      "0", term.grading("0", {{"11", read_file(reference_file(find_lab_name("0")))}},
                        {"--rubric", term / "rubric.toml", "--adjust", term / "adjust.csv"}));
  CHECK(term.platform.column("0") == "10||9|||");
  CHECK(term.platform.column("1") == before);
}

// The term's sheet agrees with the platform, and Student 13's total leaves out the excused lab.
void check_term_sheet(const Term& term) {
  must_run({{tools_folder() / "warplab", "gradebook", term / "0", term / "1", "--out",
             term / "term.csv"}});
  const Table sheet = parse_csv(read_file(term / "term.csv"), ',');
  Row cells;
  for (size_t i = 1; i < sheet.size(); ++i)
    cells.push_back(join({sheet[i].begin() + 2, sheet[i].begin() + 5}, " "));
  CHECK(join(cells, "|") ==
        "100 100 100|missing 80 40|90 EX 90|missing 100 50|missing 75 37.5|missing 60 30");
}

}  // namespace

LONG_TEST_CASE("a small term on Canvas, Moodle and Blackboard gets every cell right") {
  const TemporaryFolder shared;
  for (const std::string platform : {"canvas", "moodle", "blackboard"}) {
    INFO(platform);
    Term term(platform, shared.path() / "records");
    write_file(term / "rubric.toml", "[late]\nper_day = 0.1\ndue = 2026-03-01\n");
    grade_first_lab(term);
    grade_second_lab(term);
    check_term_sheet(term);
  }
}

}  // namespace warplab::testing
