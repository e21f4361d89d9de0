// Rosters as the platforms export them and as people save them.
#include <fmt/format.h>

#include <string>

#include "instructor/grading/upload.hpp"
#include "support/encoding.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kCanvas =
    "Student,ID,SIS Login ID,Section,Quiz (7),Lab 1: Sobel (8),Current Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,5,20,(read only)\n"
    "\"Ä, Student\",11,a1,S,4,,80\n"
    "\"B, Student\",12,b2,S,3,9,60\n";

// The upload in which that student has 75 of 100.
std::string filled(const std::string& bytes, const std::string& id,
                   const std::string& column = "") {
  const Roster roster(decode_text(bytes), "roster.csv", column, "01-naive-sobel");
  Upload upload(roster, Plan(), {});
  REQUIRE(roster.find(id) != nullptr);
  upload.enter(*roster.find(id), 75, false);
  return upload.text();
}

std::string roster_error(const std::string& bytes, const std::string& column = "") {
  return error_from([&] { filled(bytes, "11", column); });
}

}  // namespace

TEST_CASE("Canvas's gradebook is filled to its own points, however it was saved") {
  const std::string expected =
      "Student,ID,SIS Login ID,Section,Lab 1: Sobel (8)\nPoints Possible,,,,20\n"
      "\"Ä, Student\",11,a1,S,15\n\"B, Student\",12,b2,S,9\n";
  const std::string semicolons = replace_all(replace_all(kCanvas, ",", ";"), "; S", ", S");
  const std::string latin = replace_all(kCanvas, "Ä", "\xC4");
  std::string wide = "\xFF\xFE";
  for (const char c : replace_all(replace_all(latin, ",", "\t"), "\t S", ", S")) wide += {c, '\0'};
  for (const std::string& saved :
       {std::string(kCanvas), semicolons, "sep=;\n" + replace_all(semicolons, "\"", ""), latin,
        wide, "\xEF\xBB\xBF" + replace_all(kCanvas, "\n", "\r\n"),
        replace_all(kCanvas, "\n", ",,\n,,,,\n\n"),
        "Student grades,,\n\nID,GPU course,,,,,,\n" + std::string(kCanvas),
        replace_all(kCanvas, "Student,ID", "STUDENT, id "),
        replace_all(kCanvas, ",11,", ",0011.0,")}) {
    INFO(saved);
    CHECK(filled(saved, "11") == expected);
  }
}

TEST_CASE("a roster that cannot be trusted is refused with its line") {
  const auto error_with = [](const char* from, const char* to) {
    return roster_error(replace_all(kCanvas, from, to));
  };
  CHECK_CONTAINS(error_with(",20,", ",#REF!,"), "roster.csv:3: \"Lab 1: Sobel (8)\" is out of");
  CHECK_CONTAINS(error_with(",20,", ",\"1,000\","), "ambiguous");
  CHECK_CONTAINS(error_with("\"B, Student\"", "B, Student"), "roster.csv:5: this row has 8 cells");
  CHECK_CONTAINS(error_with(",12,", ",1.2E+11,"), "roster.csv:5: a spreadsheet has rounded an id");
  CHECK_CONTAINS(error_with(",12,", ",11,"), "roster.csv:5: the id 11 is also on line 4");
  CHECK_CONTAINS(roster_error("Student,ID,Section,Lab 1 (8)\nA,11,S,\nB, Student,12,S,\n"),
                 "roster.csv:3: the ID \"Student\" is not a number");
  CHECK_CONTAINS(roster_error("Identifier,Full name,Grade,Scale\nParticipant 11,A,,Pass\n"),
                 "scale");
  CHECK_CONTAINS(roster_error("a,b\n1,2\n"), "no column of student ids");
}

TEST_CASE("the column is the lab's own, a new one, or must be named") {
  for (const char* title :
       {"Lab 11", "Quiz 1", "Pre-lab 1", "Lab 1 report", "Lab 1.5", "Lab 1: Reduction"}) {
    INFO(title);
    CHECK_CONTAINS(roster_error(fmt::format("Student,ID,Section,{} (8)\nA,11,S,\n", title)),
                   "has no column for lab 1");
    CHECK_CONTAINS(roster_error(fmt::format("Last Name,First Name,Username,{} [Total Pts: 5 Score] "
                                            "|8\nA,Student,11,\n",
                                            title)),
                   "has no column for lab 1");
  }
  CHECK_CONTAINS(filled("Student,ID,Section,Lab 1 quiz (7),Lab01 (8)\nA,11,S,,\n", "11"),
                 "Section,Lab01 (8)\n");
  CHECK_CONTAINS(roster_error("Student,ID,Section,Lab 1 A (7),Lab 1 B (8)\nA,11,S,,\n"),
                 "Give --column with one of: Lab 1 A (7); Lab 1 B (8)");
  CHECK_CONTAINS(filled(replace_all(kCanvas, ",4,", ",,"), "11", "quiz"), "S,3.75\n");
  for (const char* column : {"Exam", "Section", "Current Score"})
    CHECK_CONTAINS(roster_error(kCanvas, column), "has no column for");
  CHECK(filled("Student,ID,Section\nPoints Possible,,\nA,11,S\n", "11") ==
        "Student,ID,Section,01-naive-sobel\nPoints Possible,,,100\nA,11,S,75\n");
  CHECK(filled("Élève,ID,Groupe,TP (8)\nPoints possibles,,,20\nA,11,S,\n", "11", "TP") ==
        "Student,ID,Section,TP (8)\nPoints Possible,,,20\nA,11,,15\n");
}

TEST_CASE("Moodle and Blackboard get only the columns that they need, in any language") {
  CHECK(filled("Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback "
               "comments\nParticipant 21,A,Submitted,,40.00,-,- see me\nTotal\n",
               "21", "Lab 1") ==
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 21,A,30,40.00,-\n");
  CHECK(
      filled("ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt "
             "geändert;Kommentar\nTeilnehmer/in21;A;a@example.org;Abgegeben;10,00;10,00;Montag, 2. "
             "März 2026, 10:15;gut\nTeilnehmer/in22;B;b@example.org;Abgegeben;;10,00;-;\n",
             "22") ==
      "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert\n"
      "Teilnehmer/in21,A,\"10,00\",\"10,00\",\"Montag, 2. März 2026, 10:15\"\n"
      "Teilnehmer/in22,B,7.5,\"10,00\",-\n");
  for (const std::string names :
       {"Last Name\tFirst Name\tUsername", "Nachname\tVorname\tBenutzer"}) {
    CHECK(filled(names + "\tTotal [Total Pts: up to 8 Score] |1\tSobel [Total Pts: 8 Score] |2\n"
                         "A\tStudent\tStudentA\t\tNeeds Grading\n",
                 "studenta") == "\"" + replace_all(names, "\t", "\",\"") +
                                    "\",\"Sobel [Total Pts: 8 Score] |2\"\n"
                                    "\"A\",\"Student\",\"StudentA\",\"6\"\n");
  }
  CHECK(filled("name,id,room\n=A(),student1,7\n", "student1") ==
        "name,id,room,score\n'=A(),student1,7,75\n");
}

TEST_CASE("in a sheet, a name is never a formula") {
  CHECK(csv_text({{"=cmd()", " @x", "-1", "+a,\"b\"", "two\nlines"}}) ==
        "'=cmd(),' @x,-1,\"'+a,\"\"b\"\"\",\"two\nlines\"\n");
  CHECK(parse_csv("\"a\"\"b\",\"c\nd\"\n\"open,x\n", ',') ==
        Table{{"a\"b", "c\nd"}, {"\"open", "x"}});
}

}  // namespace warplab::testing
