// Late penalties, from what each platform says about time.
#include <fmt/format.h>

#include <string>

#include "tests/classroom.hpp"

namespace warplab::testing {

TEST_CASE("on Blackboard, each day that has begun after the grace days costs the same") {
  Files attempts;
  for (const auto& [user, time] : Files{{"a", "01-17-00-59"},
                                        {"b", "01-17-01-00"},
                                        {"c", "02-17-01-00"},
                                        {"d", "03-18-00-00"},
                                        {"e", "30-00-00-00"}})
    attempts[fmt::format("Lab 1_{}_attempt_2026-03-{}_kernel.cu", user, time)] = kernel_meeting(2);
  const Classroom room(attempts);
  const std::string policy = "[late]\nper_day = 0.1\ngrace_days = 1\nmax_penalty = 0.5\n";
  CHECK(has_notice(room.grade_unchecked({{"rubric", policy}}), Notice::Kind::LatenessUnknown));
  room.grade_unchecked({{"rubric", policy + "due = \"2026-03-01 17:00\""}});
  CHECK(room.student("a")["late"] == false);
  CHECK(room.student("b")["days_late"] == 1);
  CHECK(room.student("b")["score"] == 100);
  CHECK(room.student("c")["score"] == 90);
  CHECK(room.student("d")["score"] == 80);
  CHECK(room.student("e")["score"] == 50);
  CHECK_CONTAINS(room.feedback("d"), "handed in 3 days late, which costs 20%");

  room.grade_unchecked({{"adjust", "id,late\nd,2026-03-03\ne,2026-03-27 12:00\n"}});
  CHECK(room.student("d")["score"] == 100);
  CHECK(room.student("e")["score"] == 80);
}

TEST_CASE("on Moodle, the status says how late the work is, or else the time does") {
  const Classroom room(Files{{"Student B_8_assignsubmission_file/kernel.cu", kernel_meeting(2)}});
  const auto grade = [&](const std::string& status, const std::string& rubric) {
    return room.grade_unchecked(
        {{"rubric", rubric},
         {"roster",
          "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
          "Participant 8,Student B," +
              status + ",,10,\"Tuesday, 3 March 2026, 1:15 PM\"\n"}});
  };
  const auto score = [&](const std::string& status, const std::string& rubric) {
    return required(grade("Submitted for grading" + status, rubric).grades.at(0).score);
  };
  CHECK(score(" - 2 hours late", "late_penalty = 0.5") == 50);
  CHECK(score(" - 2 days 3 hours late - Graded", "late.per_day = 0.1") == 70);
  CHECK(score(" - Graded", "late_penalty = 0.5") == 100);
  const std::string with_due = "late.per_day = 0.1\nlate.due = 2026-03-02T13:00:00";
  CHECK(score("", with_due) == 80);
  CHECK(score(" - Extension granted until: 4 March 2026", with_due) == 100);
  CHECK(has_notice(grade("Abgegeben - 2 Stunden verspätet", "late_penalty = 0.5"),
                   Notice::Kind::LatenessUnknown));
  CHECK_FALSE(has_notice(grade("Abgegeben - Bewertet", "late_penalty = 0.5"),
                         Notice::Kind::LatenessUnknown));
}

TEST_CASE("on Canvas, a penalty per day waits for the instructor to give the days") {
  const Classroom room(
      {{"a_11_1_kernel.cu", kernel_meeting(2)}, {"b_LATE_12_2_kernel.cu", kernel_meeting(2)}});
  CHECK(room.grade_unchecked({{"rubric", "late.per_day = 0.1"}}).ungraded() == 1);
  CHECK_CONTAINS(room.student("12")["problem"].get<std::string>(), "the number of days");
  CHECK_CONTAINS(
      error_from([&] { room.grade_unchecked({{"adjust", "id,late\n12,2026-03-05\n"}}); }),
      "does not say when they handed in");
  room.grade_unchecked({{"adjust", "id,late\n12,2 days\n"}});
  CHECK(room.student("11")["score"] == 100);
  CHECK(room.student("12")["score"] == 80);
}

}  // namespace warplab::testing
