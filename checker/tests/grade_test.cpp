// `grade`, from a download to its reports.
#include "instructor/grading/wrong_lab.hpp"
#include "judge/compile/tokens.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

std::string starter() { return read_file(starter_file(find_lab("1"))); }
std::string reference() { return read_file(reference_file(find_lab("1"))); }

std::map<fs::path, fs::file_time_type> records_of(const Classroom& room) {
  std::map<fs::path, fs::file_time_type> records;
  for (const fs::path& file : files_in(room / "out/work/records", ".json"))
    records[file] = fs::last_write_time(file);
  return records;
}

}  // namespace

LONG_TEST_CASE("a class is graded, with every report, and a rerun checks only what changed") {
  const Classroom room(
      {{"ada_1_1_kernel.cu", reference()},
       {"bo_LATE_2_2_kernel.cu", replace_all(reference(), "magnitude", "size") + "// mine"},
       {"=<b>&\x01_3_3_kernel.cu", "#error <script>]]>\xFF\n"},
       {"di_4_4_a.cu", "1"},
       {"di_4_5_b.cu", "2"}});
  write_file(room / "roster.csv",
             "Student;ID;Section;Lab 1 (9)\nPoints Possible;;;10\nAda "
             "L;1;A;\nBo;2;A;\nDi;4;A;\nEd;5;A;\n");
  const std::vector<std::string> options{"--roster", room / "roster.csv", "--seed", "987654321"};
  const ProcessResult first = room.grade(options);
  INFO(first.output);
  CHECK(first.exit_code == 2);
  CHECK(room.student("1")["name"] == "Ada L");
  CHECK(room.student("1")["score"] == 100);
  CHECK(room.student("2")["score"] == 100);
  CHECK(room.student("2")["late"] == true);
  CHECK(room.student("2")["equals"] == "solutions/01-naive-sobel/reference.cu");
  CHECK(room.student("2")["same_as"] == Json::array({"1"}));
  CHECK(room.student("3")["verdict"] == "compile-error");
  CHECK(room.student("3")["score"] == 0);
  CHECK(room.student("4")["verdict"] == "ungraded");
  CHECK(room.student("4")["score"].is_null());
  CHECK(room.results()["missing"][0]["name"] == "Ed");
  CHECK(room.results()["not_on_roster"][0]["id"] == "3");
  CHECK(read_file(room / "out/upload.csv") ==
        "Student,ID,Section,Lab 1 (9)\nPoints Possible,,,10\nAda "
        "L,1,A,10\nBo,2,A,10\nDi,4,A,\nEd,5,A,\n");
  CHECK_CONTAINS(read_file(room / "out/grades.csv"), "\n3,'=<b>&?,compile-error,0,");
  CHECK_CONTAINS(read_file(room / "out/junit.xml"), R"(tests="4" failures="1" errors="1")");
  for (const char* file : {"junit.xml", "class.html", "feedback/3.html"}) {
    const std::string text = read_file(room / "out" / file);
    CHECK_CONTAINS(text, "=&lt;b&gt;&amp;?");
    for (const char* raw : {"<script", "]]>", "\xFF", "\x01"}) CHECK_FALSE(contains(text, raw));
  }
  for (const char* hidden : {"987654321", "Equals", "Ada", "/tmp/"})
    CHECK_FALSE(contains(room.feedback("2"), hidden));

  const auto before = records_of(room);
  write_file(room / "in/di_4_6_kernel.cu", starter());
  const ProcessResult second = room.grade(options);
  CHECK(second.exit_code == 0);
  CHECK_CONTAINS(second.output, "1 to check, 3 checked already");
  CHECK(room.student("4")["score"] == 60);
  for (const auto& [file, time] : before) CHECK((fs::last_write_time(file) == time));

  write_file(room / "r.toml", "out_of = 10\nlate_penalty = 0.5\ncases.seed = 987654321\n");
  const ProcessResult third = room.grade({"--rubric", room / "r.toml"});
  CHECK(third.exit_code == 0);
  CHECK_CONTAINS(third.output, " 0 to check, 4 checked already");
  CHECK(room.student("1")["score"] == 10);
  CHECK(room.student("2")["score"] == 5);
}

LONG_TEST_CASE(
    "with the recommended rubric, tuning earns more than the starter, despite one failure") {
  const std::string fails_at_one_pixel =
      replace_all(reference(), "void launch(Image<const uint8_t> in, Image<uint8_t> out) {",
                  "void launch(Image<const uint8_t> in, Image<uint8_t> out) {\n"
                  "  if (in.width * in.height == 1) return;");
  const Classroom room({{"tuned.cu", fails_at_one_pixel},
                        {"idle.cu", replace_all(starter(), "sum", "total") + "// done\n"},
                        {"broken.cu", "#error\n"}});
  const ProcessResult finished = room.grade(
      {"--rubric", course_folder() / "docs/recommended-rubric.toml", "--seed", "987654321"});
  INFO(finished.output);
  CHECK(finished.exit_code == 0);
  CHECK(room.student("tuned")["verdict"] == "wrong");
  CHECK(room.student("tuned")["score"] == 75);
  CHECK_CONTAINS(room.feedback("tuned"), "correct on the tiny cases (");
  CHECK_FALSE(contains(room.feedback("tuned"), "987654321"));
  CHECK(room.student("idle")["score"] == 0);
  CHECK_CONTAINS(room.feedback("idle"), "the starter is unchanged");
  CHECK(room.student("broken")["score"] == 0);
  CHECK(room.student("broken")["parts"].size() == room.student("idle")["parts"].size() - 1);
}

TEST_CASE("a kernel that only swaps two of the starter's names is not the unchanged starter") {
  const Classroom room(
      {{"same.cu", replace_all(starter(), "sum", "total")},
       {"swapped.cu", edited(starter_file(find_lab("1")), {{"out.at(x, y)", "out.at(y, x)"}})}});
  room.grade_unchecked({{"rubric", "credit.starter = 0.1"}});
  CHECK(room.student("same")["score"] == 10);
  CHECK(room.student("swapped")["score"] == 60);
}

TEST_CASE("a download for another lab is refused, and one student's wrong file gets a note") {
  const std::string other = read_file(reference_file(find_lab_name("4")));
  const Classroom room({{"a_11_1_kernel.cu", read_file(starter_file(find_lab_name("4")))},
                        {"b_12_2_kernel.cu", other},
                        {"c_13_3_kernel.cu", starter()}});
  const ProcessResult finished = room.grade();
  CHECK(finished.exit_code == 2);
  CHECK_CONTAINS(finished.output, "2 of 3 submissions are written for lab 4");
  CHECK(room.reports().empty());

  write_file(room / "in/a_11_1_kernel.cu", reference());
  room.grade_unchecked();
  CHECK_CONTAINS(room.feedback("12"), "seems to be written for lab 4");
}

TEST_CASE("every lab's own files are recognized as that lab's and no other's") {
  for (const std::string& lab : lab_names()) {
    const LabRecognizer own(lab);
    const LabRecognizer other(lab == "01-naive-sobel" ? "04-bank-conflicts" : "01-naive-sobel");
    std::vector<fs::path> files = step_files(lab);
    files.push_back(reference_file(lab));
    for (const fs::path& file : files) {
      INFO(file);
      const std::string code = read_file(file);
      CHECK(own.other_lab_for(code, fingerprint_of(code)) == "");
      CHECK(other.other_lab_for(code, fingerprint_of(code)) == lab);
    }
  }
}

TEST_CASE("a regrade of one student keeps the others, the rubric, the roster and the column") {
  const Classroom room(
      {{"a_11_1_kernel.cu", kernel_meeting(0)}, {"b_LATE_12_2_kernel.cu", kernel_meeting(0)}});
  const std::string header = "Student,ID,Section,Sheet 3 (9)\nPoints Possible,,,10\n";
  room.grade_unchecked({{"rubric", "out_of = 20\nlate_penalty = 0.5"},
                        {"roster", header + "A,11,S,\nB,12,S,\n"},
                        {"column", "Sheet 3"}});
  const std::string page = room.feedback("11");
  write_file(room / "rubric", "out_of = 5 # by now, for the next lab");
  room.download({{"12.cu", kernel_meeting(2)}});
  const Gradebook book = room.grade_unchecked();
  CHECK(room.upload() == header + "A,11,S,6\nB,12,S,5\n");
  CHECK(room.student("12")["score"] == 10);
  CHECK(room.feedback("11") == page);
  CHECK(unzipped(room / "out/feedback.zip").count("b_LATE_12_2_feedback.html") == 1);
  for (const Notice::Kind kind : {Notice::Kind::Remembered, Notice::Kind::FileChanged,
                                  Notice::Kind::OldRoster, Notice::Kind::SubmissionsReplaced})
    CHECK(has_notice(book, kind));

  // With other cases, the student who is not in the download is checked again too.
  const Json source = room.student("11")["source"];
  room.grade_unchecked({{"rubric", "cases.seed = 5"}});
  CHECK(room.student("11")["source"] != source);
  CHECK(room.student("11")["score"] == 60);

  const Files before = room.reports();
  write_file(room / "out/work/plan.json", "{");
  CHECK_CONTAINS(error_from([&] { room.grade_unchecked(); }), "the grade of 11 would be lost");
  CHECK(room.reports() == before);
}

TEST_CASE("on Gradescope, an ungraded submission gets valid results that lower no score") {
  const Classroom room(Files{{"submission/report.pdf", ""}});
  const auto results_with = [&](const std::string& previous) {
    write_file(room / "submission_metadata.json", R"({"previous_submissions": )" + previous + "}");
    write_file(room / "r.toml", "gradescope.visibility = \"after_due_date\"");
    CHECK(room.grade({"--gradescope", room / "results/results.json", "--rubric", room / "r.toml"})
              .exit_code == 2);
    return Json::parse(read_file(room / "results/results.json"));
  };
  const Json first = results_with("[]");
  CHECK(first["score"] == 0);
  CHECK(first["visibility"] == "after_due_date");
  CHECK(first["tests"][0]["visibility"] == "after_due_date");
  CHECK(first["tests"][0]["status"] == "failed");
  CHECK_CONTAINS(first["tests"][0]["output"].get<std::string>(),
                 "ungraded. There is no CUDA file among report.pdf");
  CHECK(results_with(R"([{"score": 60}, {"score": "80.0"}, {"score": null}])")["score"] == 80);
}

TEST_CASE("on Gradescope, lateness follows from the metadata, whatever the offsets") {
  const Classroom room(Files{{"submission/kernel.cu", kernel_meeting(2)}});
  // This leaves a record, so that the command has nothing to compile.
  room.grade_unchecked({{"rubric", "late_penalty = 0.5"}});
  const auto score_at = [&](const std::string& time, const Json& users = Json::array()) {
    write_file(room / "submission_metadata.json",
               dump({{"created_at", time},
                     {"assignment", {{"due_date", "2026-03-01T23:00:00.000000-07:00"}}},
                     {"users", users}}));
    CHECK(room.grade({"--gradescope", room / "results/results.json"}).exit_code == 0);
    return Json::parse(read_file(room / "results/results.json"))["score"];
  };
  CHECK(score_at("2026-03-02T05:59:00.365935Z") == 100);
  CHECK(score_at("2026-03-01T22:30:00.365935-08:00") == 50);
  CHECK(score_at("2026-03-03T12:00:00-07:00",
                 Json::parse(R"([{"assignment": {"due_date": "2026-03-04T00:00:00Z"}}])")) == 100);
}

TEST_CASE("grading writes over nothing of the instructor's") {
  const Classroom room(Files{{"ada/report.pdf", ""}});
  write_file(room / "out/grades.csv", "last term's");
  CHECK_CONTAINS(room.grade().output, "grading would write over");
  CHECK(read_file(room / "out/grades.csv") == "last term's");
}

TEST_CASE("a machine that cannot run the starter gives nobody a zero") {
  const Classroom room(Files{{"ada.cu", starter()}});
  const Course course;
  write_file(course / "labs/01-naive-sobel/problem.hpp", "#error a broken set-up\n");
  Command command = room.command();
  command.environment["WARPLAB_COURSE"] = course / "";
  const ProcessResult finished = run_to_end(command, 300);
  CHECK(finished.exit_code == 2);
  CHECK_CONTAINS(finished.output, "a broken set-up");
  CHECK(room.student("ada")["score"].is_null());
}

LONG_TEST_CASE("killed, grading resumes with nothing lost or checked twice") {
  const Classroom room({{"a.cu", starter()}, {"b.cu", reference()}, {"c.cu", starter()}});
  {
    Process killed(room.command({"--jobs", "1"}));
    while (records_of(room).empty()) REQUIRE_FALSE(killed.ends_within(0.05));
    CHECK_CONTAINS(room.grade().output, "another `grade` is at work");
  }
  const auto before = records_of(room);
  REQUIRE(before.size() < 3);
  CHECK(room.grade().exit_code == 0);
  CHECK(room.student("b")["score"] == 100);
  CHECK(room.student("c")["score"] == 60);
  for (const auto& [file, time] : before) CHECK((fs::last_write_time(file) == time));
}

LONG_TEST_CASE("each way to fail gets its verdict, and an added case counts") {
  const std::string tensor =
      "int sum = 0; asm volatile(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : "
      "\"+r\"(sum));";
  const Classroom room(
      {{"hangs.cu", sobel_running("pause();")},
       {"crashes.cu", sobel_running("*out.data = 1;")},
       {"hoards.cu", sobel_running("for (int i = 0; i < 16; ++i) { char* volatile p = new char[1 "
                                   "<< 26](); (void)p; } pause();")},
       {"killed.cu", sobel_running("kill(getpid(), SIGKILL);")},
       {"narrow.cu", sobel_running("if (in.width == 777) return;")},
       {"tensor.cu", edited(starter_file(find_lab("1")), {{"int sum = 0;", tensor}})}});
  write_file(room / "r.toml", "sandbox.memory_mb = 700\ncases.sizes = [[777, 2]]\n");
  CHECK(room.grade({"--rubric", room / "r.toml"}).exit_code == 2);
  CHECK(room.student("hangs")["verdict"] == "timeout");
  CHECK(room.student("crashes")["verdict"] == "crashed");
  CHECK_CONTAINS(room.feedback("crashes"), "segmentation fault");
  CHECK_CONTAINS(room.feedback("hoards"), "using over 700 MB");
  CHECK(room.student("killed")["verdict"] == "ungraded");
  CHECK_CONTAINS(room.feedback("narrow"), "777×2");
  CHECK(room.student("tensor")["verdict"] == "ungraded");
  CHECK_CONTAINS(room.feedback("tensor"), "movmatrix");
}

TEST_SUITE("gpu") {
  TEST_CASE("on a GPU, measured speed earns points") {
    const Classroom room({{"fast.cu", reference()}, {"slow.cu", starter()}});
    CHECK(room.grade({"--on", "gpu"}).exit_code == 0);
    for (const char* id : {"fast", "slow"}) {
      CHECK(room.student(id)["speed"]["basis"] == "measured");
      CHECK(room.student(id)["parts"].back()["name"] == "measured speed");
    }
  }
}

}  // namespace warplab::testing
