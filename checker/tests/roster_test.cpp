#include "instructor/grading/roster.hpp"

#include "support/error.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kCanvas =
    "Student,ID,SIS User ID,Section,Quiz (7),Lab 1: Sobel (8),Current Score\n"
    "    Points Possible,,,,5,20,(read only)\n"
    "\"Müller, Ada\",11,a1,A,4,,80\n"
    "\"Bo, Bo\",12,b2,A,3,9,60\n";

std::string filled(const std::string& bytes, const std::string& id,
                   const std::string& column = "") {
  return csv_text(Roster(bytes, "roster.csv", column, "01-naive-sobel")
                      .filled({{Roster::key_of(id), 0.75}}, 100));
}

}  // namespace

TEST_CASE("Canvas's gradebook is filled to its own points, however it was saved") {
  const std::string expected = replace_all(kCanvas, "4,,80", "4,15,80");
  const std::string semicolons = replace_all(replace_all(kCanvas, ",", ";"), "; ", ", ");
  const std::string latin = replace_all(kCanvas, "ü", "\xFC");
  std::string wide = "\xFF\xFE";
  for (const char c : replace_all(replace_all(latin, ",", "\t"), "\t ", ", ")) wide += {c, '\0'};
  for (const std::string& saved :
       {std::string(kCanvas), semicolons, "sep=;\n" + replace_all(semicolons, "\"", ""), latin,
        wide, "\xEF\xBB\xBF" + replace_all(kCanvas, "\n", "\r\n"),
        replace_all(kCanvas, "\n", ",,\n,,,,\n\n"),
        "Student grades,,\n\nID,GPU course\n" + std::string(kCanvas)}) {
    INFO(saved);
    CHECK(filled(saved, "11") == expected);
  }
  CHECK_CONTAINS(filled(replace_all(kCanvas, "Student,ID", "STUDENT, id "), "11"), "4,15,80");
  CHECK_CONTAINS(filled(replace_all(kCanvas, ",11,", ",0011.0,"), "11"), "4,15,80");
}

TEST_CASE("the column is the lab's, the only one, a new one, or must be named") {
  const std::string unclear = replace_all(kCanvas, "Lab 1: Sobel", "Lab 11");
  CHECK_THROWS_WITH_AS(
      filled(unclear, "11"),
      "roster.csv: which column is for this lab? Give --column with one of: Quiz (7); Lab 11 (8)",
      Error);
  CHECK_CONTAINS(filled(unclear, "11", "quiz"), "A,3.75,,80");
  CHECK_THROWS_AS(filled(unclear, "11", "Exam"), Error);
  CHECK(filled("Student,ID,Section\nPoints Possible,,\nAda,11,A\n", "11") ==
        "Student,ID,Section,01-naive-sobel\nPoints Possible,,,100\nAda,11,A,75\n");
  CHECK_CONTAINS(filled("Élève,ID,Groupe,TP (8)\nPoints possibles,,,20\nAda,11,A,\n", "11"),
                 "Ada,11,A,15");
  CHECK_THROWS_WITH_AS(
      filled(replace_all(kCanvas, ",20,", ",#REF!,"), "11"),
      "roster.csv: the points of \"Lab 1: Sobel (8)\" are \"#REF!\", which is not a number", Error);
  CHECK_THROWS_AS(filled("a,b\n1,2\n", "1"), Error);
}

TEST_CASE(
    "Moodle's worksheet is read in any language, Blackboard's by user, and a plain one by id") {
  CHECK_CONTAINS(
      filled("Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n"
             "Participant 21,Ada,a@example.org,Submitted,,40.00,\nTotal\n",
             "21"),
      "Submitted,30,40.00");
  const std::string german =
      "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert\n"
      "Teilnehmer/in21;Ada;a@example.org;Abgegeben;10,00;10,00;-\n"
      "Teilnehmer/in22;Bo;b@example.org;Abgegeben;10,00;10,00;-\n";
  CHECK_CONTAINS(filled(german, "22"), "b@example.org,Abgegeben,7.5,\"10,00\",-\n");
  CHECK(Roster(german, "", "", "01-x").students()[1].name == "Bo");
  CHECK_CONTAINS(filled("Last Name,First Name,Username,Total [Total Pts: up to 8 Score] |1,Sobel "
                        "[Total Pts: 8 Score] |2\n"
                        "L,Ada,ALovelace,,\n",
                        "alovelace"),
                 "ALovelace,,6\n");
  CHECK(filled("name,id\nAda,student1\n", "student1") == "name,id,score\nAda,student1,75\n");
}

TEST_CASE("in a sheet, a name is never a formula") {
  CHECK(csv_text({{"=cmd()", " @x", "-1", "+a,\"b\"", "two\nlines"}}) ==
        "'=cmd(),' @x,-1,\"'+a,\"\"b\"\"\",\"two\nlines\"\n");
  CHECK(parse_csv("\"a\"\"b\",\"c\nd\"\n\"open,x\n", ',') ==
        Table{{"a\"b", "c\nd"}, {"\"open", "x"}});
}

}  // namespace warplab::testing
