// Downloads as the platforms really make them.
#include <fmt/format.h>

#include "instructor/intake/choice.hpp"
#include "instructor/intake/entries.hpp"
#include "judge/compile/tokens.hpp"
#include "support/error.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

std::string kernel(int number) { return fmt::format("void launch() {{ f({}); }}\n", number); }

struct Sorted {
  std::map<std::string, Choice> choices;
  std::map<std::string, std::string> names;
  std::vector<std::string> strays;

  std::string text_of(const std::string& id) const {
    const Choice& choice = choices.at(id);
    return choice.problem.empty() ? choice.files.at(choice.main) : choice.problem;
  }
};

Sorted sorted_from(const fs::path& path) {
  const TemporaryFolder spool;
  const Download download = read_download(path, spool.path());
  Sorted sorted{{}, {}, download.strays};
  for (const Submission& submission : download.submissions) {
    sorted.choices[submission.id] = choose_kernel(find_lab("1"), submission);
    sorted.names[submission.id] = submission.name;
  }
  return sorted;
}

Sorted from_folder(const Files& files) {
  const TemporaryFolder folder;
  write_files(folder.path(), files);
  return sorted_from(folder.path());
}

Sorted from_archive(const std::string& bytes) {
  return sorted_from(scratch_file("download.zip", bytes));
}

std::string utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("from Canvas, the latest counts, with its late mark and its headers") {
  const Sorted sorted = from_folder(
      {{"ada_11_900_kernel.cu", kernel(1)},
       {"ada_LATE_11_1000_kernel-1.cu", kernel(2)},
       {"ōnoyōko_12_5_KERNEL.CU.txt", "\xEF\xBB\xBF" + replace_all(kernel(3), "\n", "\r\n")},
       {"o_neil_13_6_lab_1_2_final.cu", utf16(kernel(4))},
       {"bo_14_7_kernel-2.cu", "#include \"inc/Helper.h\"\n" + kernel(5)},
       {"bo_14_3_helper.h", "old"},
       {"bo_14_8_helper-1.h", "new"},
       {"LATE_anon_x7Kq2_9_kernel.cu", kernel(6)},
       {"cy_15_1_kernel.cu", kernel(7)},
       {"cy_15_2_kernel-1.cu", ""},
       {"di_16_text.html", "<p>my dog ate it</p>"},
       {"notes.pdf", ""},
       {".DS_Store", ""}});
  CHECK(sorted.choices.size() == 7);
  CHECK(sorted.text_of("11") == kernel(2));
  CHECK(sorted.choices.at("11").late);
  CHECK(sorted.text_of("12") == kernel(3));
  CHECK_FALSE(sorted.choices.at("12").late);
  CHECK(sorted.names.at("12") == "ōnoyōko");
  CHECK(sorted.text_of("13") == kernel(4));
  CHECK(sorted.choices.at("14").files.at("inc/Helper.h") == "new");
  CHECK(sorted.choices.at("x7Kq2").late);
  CHECK(sorted.text_of("15") == "");
  CHECK(sorted.text_of("16") == "There is no CUDA file among text.html.");
  CHECK(sorted.strays == std::vector<std::string>{"notes.pdf"});
}

TEST_CASE("a file that the platform has renamed is still found") {
  const std::string uuid = "-0b9d6c52-7e14-4f38-a6c1-93d2e8f4b7a0";
  const std::string includer = "#include \"util.h\"\n" + kernel(1);
  const Sorted sorted = from_folder({{"a_11_503_kernel" + uuid + ".cu", includer},
                                     {"a_11_502_try.cu", kernel(2)},
                                     {"a_11_400_util-7.h", "old"},
                                     {"a_11_504_util" + uuid + ".h", "new"},
                                     {"B_8_assignsubmission_file/kernel.cu", includer},
                                     {"B_8_assignsubmission_file/util (1).h", "new"},
                                     {"Lab_c_attempt_2026-03-01-09-00-00_kernel.cu", includer},
                                     {"Lab_c_attempt_2026-03-01-09-00-00_util(2).h", "new"}});
  for (const char* id : {"11", "8", "c"})
    CHECK(sorted.choices.at(id).files == Files{{"kernel.cu", includer}, {"util.h", "new"}});
}

TEST_CASE("from Moodle, files come in folders or flat") {
  const Sorted sorted =
      from_folder({{"Lab 1/José Núñez_21_assignsubmission_file_/kernel.cu", kernel(1)},
                   {"Lab 1/José Núñez_21_assignsubmission_onlinetext_/onlinetext.html", ""},
                   {"Lab 1/A_B Smith_22_assignsubmission_file/src/sobel.cu", kernel(2)},
                   {"Lab 1/Li Na_23_assignsubmission_file_my_kernel.cu", kernel(3)}});
  CHECK(sorted.names == Files{{"21", "José Núñez"}, {"22", "A_B Smith"}, {"23", "Li Na"}});
  for (int i = 1; i <= 3; ++i) CHECK(sorted.text_of(std::to_string(20 + i)) == kernel(i));
}

TEST_CASE("from Blackboard, the last attempt counts, and a user's name may have an underscore") {
  Files files{
      {"Lab_1_a_b_attempt_2026-03-01-09-00-00_kernel.cu", kernel(1)},
      {"Lab_1_a_b_attempt_2026-03-02-08-00-00_fixed.cu", kernel(2)},
      {"Lab_1_zed_attempt_2026-03-01-09-00-00_kernel.cu", kernel(3)},
      {"Lab_1_zed_attempt_2026-03-05-09-00-00.txt", "Name: Zed Z (zed)\r\nAssignment: Lab_1\r\n"}};
  const Sorted sorted = from_folder(files);
  CHECK(sorted.text_of("a_b") == kernel(2));
  CHECK(sorted.text_of("zed") == kernel(3));
  CHECK(sorted.names.at("zed") == "Zed Z");

  const Sorted alone = from_folder(
      {*files.begin(), {"Lab_1_a_b_attempt_2026-03-01-09-00-00.txt", "Name: A B (a_b)\n"}});
  CHECK(alone.text_of("a_b") == kernel(1));
}

TEST_CASE("among a student's files, the kernel is found or the doubt is told") {
  const std::string starter = read_file(starter_file(find_lab("1")));
  const Sorted sorted =
      from_folder({{"j.smith.cu.txt", kernel(1)},
                   {"repo/labs/01-naive-sobel/kernel.cu", kernel(2)},
                   {"repo/labs/01-naive-sobel/kernel.backup-1.cu", kernel(0)},
                   {"repo/labs/01-naive-sobel/starter.cu", starter},
                   {"repo/labs/02-tiled-convolution/kernel.cu", kernel(0)},
                   {"repo/solutions/01-naive-sobel/reference.cu", kernel(0)},
                   {"two/a.cu", kernel(3)},
                   {"two/b.cu", kernel(4)},
                   {"copies/a.cu", kernel(5)},
                   {"copies/b.cu", kernel(5)},
                   {"named/kernel.cu", kernel(6)},
                   {"named/try.cu", kernel(7)},
                   {"split/main.cu", "#include \"problem.hpp\"\n#include \"../lib/body.cu\"\n"},
                   {"split/body.cu", kernel(8)},
                   {"split/problem.hpp", "tampered"},
                   {"text/answer.txt", kernel(9)},
                   {"text/readme.txt", "see launch()"},
                   {"odd/$(touch x), `y`.cu", kernel(10)},
                   {"report/report.pdf", ""}});
  CHECK(sorted.text_of("j.smith") == kernel(1));
  CHECK(sorted.text_of("repo") == kernel(2));
  CHECK(sorted.choices.at("repo").notes.empty());
  CHECK_CONTAINS(sorted.text_of("two"), "Cannot tell which file is meant: a.cu, b.cu");
  CHECK(sorted.text_of("copies") == kernel(5));
  CHECK(sorted.choices.at("named").notes ==
        std::vector<std::string>{"kernel.cu was graded, and not try.cu."});
  CHECK(sorted.choices.at("split").main == "src/main.cu");
  CHECK(sorted.choices.at("split").files.size() == 2);
  CHECK(sorted.choices.at("split").files.at("lib/body.cu") == kernel(8));
  CHECK(sorted.text_of("text") == kernel(9));
  CHECK(sorted.choices.at("odd").main == "__touch_x____y_.cu");
  CHECK(sorted.text_of("report") == "There is no CUDA file among report.pdf.");
}

TEST_CASE("a student's link is not followed") {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "ada");
  fs::create_symlink(reference_file(find_lab("1")), folder.path() / "ada/kernel.cu");
  CHECK(sorted_from(folder.path()).text_of("ada") ==
        "kernel.cu is a link, and links are not followed.");
}

TEST_CASE("archives may nest, and a bad one stops only its own student") {
  const std::string good =
      zipped({{"lab/kernel.cu", kernel(1)}, {"__MACOSX/lab/._kernel.cu", "junk"}});
  std::string deep = good;
  for (int i = 0; i < intake_limits::kNesting; ++i) deep = zipped({{"more.zip", deep}});
  const Sorted sorted = from_archive(
      zipped({{"submissions/zoë_1_1_lab.zip", zipped({{"inner.ZIP", good}})},
              {"submissions/b_2_1_lab.zip", good},
              {"submissions/b_2_2_lab-1.zip", good.substr(0, 60)},
              {"submissions/c_3_1_lab.zip", deep},
              {"submissions/d_4_1_lab.zip",
               zipped({{"kernel.cu", std::string(intake_limits::kSourceBytes + 1, ' ')}})},
              {"__MACOSX/submissions/._b_2_1_lab.zip", "junk"}}));
  CHECK(sorted.choices.size() == 4);
  CHECK(sorted.names.at("1") == "zoë");
  CHECK(sorted.text_of("1") == kernel(1));
  CHECK_CONTAINS(sorted.text_of("2"), "lab-1.zip cannot be unpacked");
  CHECK_CONTAINS(sorted.text_of("3"), "lies inside 3 other archives");
  CHECK_CONTAINS(sorted.text_of("4"), "kernel.cu is larger than 4 MB");
  CHECK_THROWS_AS(from_archive("not an archive"), Error);

  CHECK(from_archive(zipped({{"class/a/kernel.cu", ""}, {"class/b.cu", ""}})).names ==
        Files{{"a", "a"}, {"b", "b"}});
  CHECK(from_archive(zipped({{"a/kernel.cu", ""}, {"a/old.cu", ""}})).names == Files{{"a", "a"}});
}

TEST_CASE("no entry's name, and no #include, leads outside") {
  const Sorted sorted = from_archive(
      replace_all(zipped({{"UP/UP/evil.cu", kernel(1)}, {"a.cu", kernel(2)}}), "UP/", "../"));
  CHECK(sorted.choices.size() == 1);
  CHECK(sorted.strays == std::vector<std::string>{"../../evil.cu"});
  CHECK(safe_path("/etc/x") == "");
  CHECK(safe_path("./a//b") == "a/b");

  const Choice choice =
      from_folder(
          {{"a/kernel.cu", "#include \"/tmp/h.h\"\n#include \"x/../../../h.h\"\n"}, {"a/h.h", ""}})
          .choices.at("a");
  CHECK(choice.files.size() == 1);
}

TEST_CASE("two files are alike if only names, comments and spacing differ") {
  const std::string original = fingerprint_of("int x = threadIdx.x + 1; // mine\nout[x] = \"//\";");
  CHECK(fingerprint_of("#include <a>\nint  col=threadIdx.x+1;/* yours */ dst[col] = \"//\";") ==
        original);
  CHECK(fingerprint_of("int x = threadIdx.y + 1; out[x] = \"//\";") != original);
  CHECK(fingerprint_of("int x = threadIdx.x + 2; out[x] = \"//\";") != original);
  CHECK(fingerprint_of("// nothing") == "");
}

}  // namespace warplab::testing
