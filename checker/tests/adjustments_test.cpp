// `grade --adjust`.
#include <string>

#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

Files adjusted_class() {
  return {{"a_11_1_kernel.cu", kernel_meeting(1)},
          {"b_LATE_12_2_kernel.cu", kernel_meeting(2)},
          {"c_13_3_report.pdf", ""}};
}

constexpr const char* kSixStudents =
    "Student,ID,Section,Lab 1 (9)\nPoints Possible,,,10\nStudent A,11,S,\nStudent B,12,S,\n"
    "Student C,13,S,\nStudent D,14,S,\nStudent E,15,S,\nStudent F,16,S,\n";

}  // namespace

TEST_CASE("each kind of adjustment reaches the upload and the feedback, and the parts add up") {
  const Classroom room(adjusted_class());
  const Gradebook book = room.grade_unchecked({{"rubric", "late_penalty = 0.5"},
                                               {"roster", kSixStudents},
                                               {"adjust",
                                                "id,score,add,late,same_as,note\n"
                                                "11,,5,,,\"=Good, <b>but</b> slow\"\n"
                                                "12,,,no,,\n13,40,,,,\n14,,,,11,\n15,EX,,,,\n"
                                                "Student F,50%,-60,,,\n"}});
  CHECK(book.ungraded() == 0);
  CHECK_CONTAINS(room.upload(),
                 "11,S,8.5\nStudent B,12,S,10\nStudent C,13,S,4\nStudent D,14,S,8.5\n"
                 "Student E,15,S,EX\nStudent F,16,S,0\n");
  for (const Grade& grade : book.grades) {
    double sum = 0;
    for (const ScorePart& part : grade.parts) sum += part.earned;
    CHECK(sum == doctest::Approx(required(grade.score)));
  }
  CHECK_CONTAINS(room.feedback("11"), "=Good, &lt;b&gt;but&lt;/b&gt; slow");
  CHECK_CONTAINS(read_file(room / "out/grades.csv"), "\"'=Good, <b>but</b> slow\"");
  CHECK_CONTAINS(room.feedback("12"), "You have an extension");
  CHECK_CONTAINS(room.feedback("13"), "the instructor set the score to 40");
  CHECK_FALSE(contains(room.feedback("14"), "Good"));
  CHECK(room.student("14")["partner"] == "11");
  CHECK(room.student("14")["same_as"].empty());
  CHECK(room.results()["missing"][0]["excused"] == true);

  const std::string upload = room.upload();
  fs::remove(room / "adjust");
  room.grade_unchecked();
  CHECK(room.upload() == upload);
}

TEST_CASE("a second file of adjustments adds to the first, and an edited one replaces its copy") {
  const Classroom room(adjusted_class());
  room.grade_unchecked({{"rubric", "written_points = 20\nlate_penalty = 0.5"},
                        {"adjust", "id,add,late\n11,15,\n12,20,no\n"}});
  CHECK(room.student("11")["score"] == 64 + 15);
  room.grade_unchecked({{"adjust2", "id,add,late\n12,10,\n"}});
  CHECK(room.student("11")["score"] == 64 + 15);
  CHECK(room.student("12")["score"] == 80 + 10);
  room.grade_unchecked({{"adjust2", "id,late\n12,clear\n"}});
  CHECK(room.student("12")["score"] == 40 + 20);
  room.grade_unchecked({{"adjust", "id,add\n"}});
  CHECK(room.student("11")["score"] == 64);
}

TEST_CASE("adjustments are read as people type and save them") {
  const Classroom room(adjusted_class());
  for (const char* text :
       {"\xEF\xBB\xBFID; Add ;Same as\r\n011;+2,5;\r\n;;\r\n14.0;;11\r\n",
        "Lab 1 adjustments\n\nname\tid\tadd\tsame_as\twhy\nA\t11\t2.5\t14\tx\nD\t14\t-\t11\n",
        "id,add,same_as\n# the pair\n11,2.5\n14,,Student A\n"}) {
    INFO(text);
    room.grade_unchecked({{"roster", kSixStudents}, {"adjust", text}});
    CHECK(room.student("11")["score"] == 82.5);
    CHECK(room.student("14")["score"] == 82.5);
  }
}

TEST_CASE("a mistake in the adjustments is refused with its line, and changes nothing") {
  const Classroom room(adjusted_class());
  room.grade_unchecked({{"roster", kSixStudents}, {"adjust", "id,score\n13,40\n"}});
  const Files before = room.reports();
  for (const auto& mistake : Files{
           {"id,score\n11,1\n\n99,1\n", "adjust:4: no student has the id \"99\""},
           {"id,score\n11,ten\n", "adjust:2: score is \"ten\""},
           {"id,score\n11,950\n", "adjust:2: score is \"950\", and must be a number from 0 to 100"},
           {"id,score\n11,8,5\n", "adjust:2: this row has 3 cells"},
           {"id,score\n,8\n", "adjust:2: this row has no id"},
           {"id,scroe,note\n11,8,\n", "adjust:1: there is no column \"scroe\""},
           {"id,add\n11,1\n11,2\n", "adjust:3: 11 already has a value for add"},
           {"id,late\n12,3/5/2026\n", "adjust:2: late is \"3/5/2026\""},
           {"id,same_as\n11,14\n", "adjust:2: same_as must name the partner who handed in"},
           {"id,same_as\n11,12\n12,11\n", "adjust:2: same_as goes in a circle"},
           {"11,8\n", "adjust:1: it needs a header"}})
    CHECK_CONTAINS(error_from([&] { room.grade_unchecked({{"adjust", mistake.first}}); }),
                   mistake.second);
  CHECK(room.reports() == before);
  room.grade_unchecked();
  CHECK(room.student("13")["score"] == 40);
}

}  // namespace warplab::testing
