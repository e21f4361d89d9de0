// What goes back to a platform: the sheet of grades, and the feedback.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "report/grades/class_summary.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

Files three_on_canvas(int targets) {
  return {{"studenta_11_501_kernel.cu", kernel_meeting(targets)},
          {"studentb_12_502_kernel.cu", kernel_meeting(targets)},
          {"studentc_13_503_kernel.cu", kernel_meeting(targets)}};
}

std::string canvas_export(const std::string& a, const std::string& b, const std::string& c) {
  return fmt::format(
      "Student,ID,Section,Notes,Quiz 1 (70),Lab 1 (71)\nPoints Possible,,,,5,10\n"
      "Student A,11,S1,- see me,-5%,{}\nStudent B,12,S1,,4,{}\nStudent C,13,S1,,3,{}\n",
      a, b, c);
}

std::string canvas_upload(const std::string& a, const std::string& b, const std::string& c) {
  return fmt::format(
      "Student,ID,Section,Lab 1 (71)\nPoints Possible,,,10\n"
      "Student A,11,S1,{}\nStudent B,12,S1,{}\nStudent C,13,S1,{}\n",
      a, b, c);
}

std::vector<std::string> zipped_names(const Classroom& room) {
  std::vector<std::string> names;
  for (const auto& [name, page] : unzipped(room / "out/feedback.zip")) names.push_back(name);
  return names;
}

constexpr const char* kGroupWorksheet =
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 7,Student A,No submission,Team 1,,10.00,-\n"
    "Participant 8,Student B,Submitted for grading,Team_2,,10.00,-\n"
    "Participant 9,Student C,Submitted for grading,Team_2,,10.00,-\n"
    "Participant 10,Student D,Submitted for grading,Default group,,10.00,-\n";

}  // namespace

TEST_CASE("an upload keeps excused cells and other people's grades, and says so") {
  const Classroom room(three_on_canvas(0));
  const Gradebook book = room.grade_unchecked({{"roster", canvas_export("", "ex", "9.5")}});
  CHECK(room.upload() == canvas_upload("6", "ex", "9.5"));
  const std::string text = gradebook_text(book, room / "out", Style());
  CHECK_CONTAINS(text, "will change 1 cell in \"Lab 1 (71)\"");
  CHECK_CONTAINS(text, "Student A (11): empty → 6");
  CHECK_CONTAINS(text, "Student C (13): 9.5 stays, where the grading gives 6");
  CHECK(room.student("12")["excused"] == true);
  CHECK(room.student("13")["kept_score"] == 95);

  // Repeating 9.5 in the upload did not make it ours.
  room.grade_unchecked({{"roster", canvas_export("-5%", "EX", "9.50")}});
  CHECK(room.upload() == canvas_upload("-5%", "EX", "9.50"));
  room.grade_unchecked({}, true);
  CHECK(room.upload() == canvas_upload("6", "EX", "6"));
  room.grade_unchecked();
  CHECK(room.upload() == canvas_upload("-5%", "EX", "9.50"));
}

TEST_CASE("an upload replaces what we last wrote, and nothing older") {
  const Classroom room(three_on_canvas(0));
  room.grade_unchecked({{"roster", canvas_export("", "", "")}});
  room.download(three_on_canvas(1));
  for (int run = 0; run < 2; ++run) {
    room.grade_unchecked({{"roster", canvas_export("6.00", "6", "7")}});
    CHECK(room.upload() == canvas_upload("8", "8", "7"));
  }
  // Student B's 8 was uploaded, and then changed back by hand.
  room.download(three_on_canvas(2));
  room.grade_unchecked({{"roster", canvas_export("8", "6", "7")}});
  CHECK(room.upload() == canvas_upload("10", "6", "7"));

  // What we wrote in one column says nothing about another.
  room.download(three_on_canvas(0));
  room.grade_unchecked({{"roster", replace_all(canvas_export("10", "", ""), "(71)", "(72)")}});
  CHECK_CONTAINS(room.upload(), "Student A,11,S1,10\n");
}

TEST_CASE("a roster that is refused leaves every report as it was") {
  const Classroom room(three_on_canvas(0));
  room.grade_unchecked({{"roster", canvas_export("", "", "")}});
  const Files before = room.reports();
  const auto error_with = [&](const std::string& roster) {
    return error_from([&] { room.grade_unchecked({{"roster", roster}}); });
  };
  CHECK_CONTAINS(error_with("Student,ID,Section,Quiz 1 (70)\nA,11,S1,4\n"), "no column for lab 1");
  CHECK_CONTAINS(error_with(kGroupWorksheet), "the submissions are from canvas");
  CHECK(room.reports() == before);
  room.grade_unchecked();
  CHECK(room.upload() == canvas_upload("6", "6", "6"));
}

TEST_CASE("Blackboard's states are not grades, and a user name may have an underscore") {
  const Classroom room(
      Files{{"Lab_1_s_a_attempt_2026-03-01-09-00-00_kernel.cu", kernel_meeting(0)},
            {"Lab_1_s_b_attempt_2026-03-01-09-00-00_kernel.cu", kernel_meeting(0)}});
  room.grade_unchecked({{"roster",
                         "Last Name,First Name,Username,Lab 1 [Total Pts: 10 Score] |5\n"
                         "A,Student,s_a,In Progress\nB,Student,s_b,Needs Grading(9.00)\n"}});
  CHECK_CONTAINS(room.upload(),
                 "\"s_a\",\"6\"\n\"B\",\"Student\",\"s_b\",\"Needs Grading(9.00)\"\n");
}

TEST_CASE("a Moodle group's submission is graded for its members, and for nobody else") {
  const Classroom room({{"Team 2_7_assignsubmission_file/kernel.cu", kernel_meeting(0)},
                        {"Default group_assignsubmission_file/kernel.cu", kernel_meeting(1)}});
  const Gradebook book = room.grade_unchecked({{"roster", kGroupWorksheet}});
  CHECK_CONTAINS(room.upload(),
                 "Participant 7,Student A,,10.00,-\nParticipant 8,Student B,6,10.00,-\n"
                 "Participant 9,Student C,6,10.00,-\nParticipant 10,Student D,8,10.00,-\n");
  CHECK(room.student("8")["same_as"].empty());
  CHECK(has_notice(book, Notice::Kind::GroupFeedback));
  CHECK_FALSE(fs::exists(room / "out/feedback.zip"));

  // The group's number is also Student A's.
  room.download({{"7.cu", kernel_meeting(2)}});
  room.grade_unchecked();
  CHECK(room.student("7")["score"] == 100);
  CHECK(room.student("8")["score"] == 60);
  CHECK_FALSE(fs::exists(room / "out/feedback.zip"));

  const Classroom other(Files{{"Team 3_7_assignsubmission_file/kernel.cu", kernel_meeting(0)}});
  for (const char* worksheet :
       {kGroupWorksheet, "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Student A,,10\n"})
    CHECK_CONTAINS(error_from([&] { other.grade_unchecked({{"roster", worksheet}}); }),
                   "as groups");
}

TEST_CASE("feedback.zip has the names that each platform's bulk upload needs") {
  const Classroom canvas({{"studenta_11_501_kernel.cu", kernel_meeting(0)},
                          {"studenta_11_504_report.pdf", ""},
                          {"studentb_LATE_12_502_report.pdf", ""},
                          {"anon_x7Kq2_503_kernel.cu", kernel_meeting(0)},
                          {"studentd_14_text.html", ""}});
  CHECK(has_notice(canvas.grade_unchecked(), Notice::Kind::NoFileForFeedback));
  CHECK(zipped_names(canvas) == std::vector<std::string>{"anon_x7Kq2_503_feedback.html",
                                                         "studenta_11_501_feedback.html",
                                                         "studentb_LATE_12_502_feedback.html"});
  CHECK(unzipped(canvas / "out/feedback.zip").at("studenta_11_501_feedback.html") ==
        canvas.feedback("11"));

  const Classroom moodle(Files{{"Student B_8_assignsubmission_file_kernel.cu", kernel_meeting(0)}});
  moodle.grade_unchecked({{"roster",
                           "Identifier,Full name,Grade,Maximum Grade\n"
                           "Participant 7,Student_Ä/1,,10\nParticipant 8,Student B,,10\n"},
                          {"adjust", "id,same_as\nParticipant 7,8\n"}});
  CHECK(zipped_names(moodle) ==
        std::vector<std::string>{"Student B_8_assignsubmission_file/feedback.html",
                                 "Student Ä 1_7_assignsubmission_file/feedback.html"});
}

}  // namespace warplab::testing
