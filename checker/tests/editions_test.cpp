// Copies of the course: for students, for Gradescope, and installed.
#include <regex>
#include "build_config.hpp"
#include "course/student/course_files.hpp"
#include "instructor/archive/archive.hpp"
#include "instructor/editions/rubric_defaults.hpp"
#include "instructor/editions/solution_lines.hpp"
#include "instructor/grading/rubric.hpp"
#include "judge/check/case_checker.hpp"
#include "judge/compile/module.hpp"
#include "model/lab/compiled_reference.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

fs::path program() { return tools_folder() / "warplab"; }

void unzip(const fs::path& zip, const fs::path& folder) {
  ArchiveReader reader(zip);
  while (const std::optional<ArchiveMember> member = reader.next()) {
    fs::create_directories((folder / member->name).parent_path());
    reader.save(folder / member->name, 1U << 30U);
  }
}

}  // namespace

LONG_TEST_CASE("the installed program works in a workspace, from wherever it is moved") {
  const TemporaryFolder folder;
  must_run({{config::kCmake, "--install", tools_folder(), "--prefix", folder.path() / "first"}});
  fs::rename(folder.path() / "first", folder.path() / "a prefix");
  constexpr const char* kScript = R"sh(
    cd "$HOME"
    unset WARPLAB_COURSE WARPLAB_CACHE WARPLAB_COMMAND XDG_CACHE_HOME
    warplab start 1 || true
    warplab init 'my labs'
    cd 'my labs/labs'
    warplab start 1
    warplab check 1 --on simulator --no-timing
    warplab init .. || true
    eval "$(warplab completion)"
    COMP_WORDS=(warplab check 04)
    COMP_CWORD=2
    _warplab
    echo "<${COMPREPLY[*]}>")sh";
  const std::string output =
      must_run({{"/bin/bash", "-ec", kScript},
                {{"HOME", folder.path()},
                 {"PATH", (folder.path() / "a prefix/bin:").string() + environment("PATH")}}});
  CHECK_CONTAINS(output, "this is not a workspace");
  CHECK_CONTAINS(output, "correct (");
  CHECK_CONTAINS(output, "01-naive-sobel/kernel.cu, --seed");
  CHECK_CONTAINS(output, "is there already");
  CHECK_CONTAINS(output, "<04-bank-conflicts>");
  CHECK_CONTAINS(read_file(folder.path() / "my labs/labs/compile_commands.json"), "my labs/common");
  CHECK(fs::is_directory(folder.path() / ".cache/warplab"));
}

LONG_TEST_CASE("the tarball checks a lab where neither the checkout nor its libraries are" *
               doctest::skip(!can_mount())) {
  const TemporaryFolder folder;
  must_run({{fs::path(config::kCmake).replace_filename("cpack"), "-G", "TGZ", "-B",
             folder.path() / "packed", "--config", tools_folder() / "CPackConfig.cmake"}});
  must_run({{"tar", "-xf", files_in(folder.path() / "packed", ".gz").at(0), "--strip-components=1",
             "-C", folder.path()}});

  // This machine may have a library in a system folder, and the next one may not.
  for (const char* name : {"warplab", "warplab-pictures", "warplab-instructor", "warplab-confine",
                           "simulator/libcudart.so"}) {
    for (const std::string& line :
         split(must_run({{"ldd", folder.path() / "lib/warplab" / name}}), '\n')) {
      const bool comes_with_compiler = std::regex_search(
          line,
          std::regex(
              R"(^\s*(linux-vdso|\S*ld-linux|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|asan|ubsan)\.))"));
      CHECK_MESSAGE((comes_with_compiler || contains(line, folder.path().string())), name, line);
    }
  }

  // A toolkit that the launcher fetched is inside the checkout, and is still needed.
  std::vector<std::string> hidden{"--tmpfs",      course_folder(), "--tmpfs",
                                  tools_folder(), "--chdir",       folder.path()};
  if (const fs::path conda = course_folder() / ".deps/conda"; fs::exists(conda))
    hidden.insert(hidden.end(), {"--ro-bind", conda, conda});
  const ProcessResult checked = run_with_mount(
      {{"/bin/bash", "-ec",
        "unset WARPLAB_COURSE WARPLAB_CACHE XDG_CACHE_HOME; bin/warplab init labs; cd labs;"
        "../bin/warplab check 1 --on simulator --no-timing"},
       {{"HOME", folder.path()}}},
      hidden);
  CHECK_CONTAINS(checked.output, "correct (");
}

LONG_TEST_CASE("the student edition has no solution's code, and still gives speedups") {
  const TemporaryFolder folder;
  const fs::path edition = folder.path() / "course";
  must_run({{program(), "export", "student", edition, "--through", "1"}});
  CHECK_FALSE(fs::exists(edition / "solutions/02-tiled-convolution"));
  CHECK_CONTAINS(must_run({{program(), "export", "student", edition}}), "02-tiled-convolution");
  const SolutionLines solutions(lab_names());
  for (const fs::path& file : course_files(edition, {"solutions"}))
    CHECK_MESSAGE(solutions.quoted_in(read_file(edition / file)) == "", file);
  const auto speed_in = [&](const fs::path& course) {
    must_run({{program(), "check", "4", "--on", "simulator", "--file", starter_file(find_lab("4")),
               "--json", folder.path() / "out.json"},
              {{"WARPLAB_COURSE", course}}});
    return Json::parse(read_file(folder.path() / "out.json"))["speed"];
  };
  CHECK(speed_in(edition) == speed_in(course_folder()));

  // What a GPU would time is right, as far as the simulator can tell.
  for (const Lab& lab : all_labs()) {
    const fs::path object = edition / reference_object(lab).lexically_relative(course_folder());
    Runner runner{SimulatorSetup{}};
    runner.load(link_module(lab, object).required(object));
    CaseChecker checker(lab, runner);
    checker.run(counted_dataset(lab));
    CHECK_MESSAGE(checker.clean(), lab.name);
  }
}

TEST_CASE("Gradescope: a rubric gets a time limit unless it has one, and keeps its other keys") {
  const auto read = [](const std::string& text) {
    return parse_rubric(with_default_seconds(text, 420), "rubric", find_lab("1"));
  };
  for (const char* text : {"", "[sandbox]", "sandbox = {disk_mb = 99}", "# seconds = 5"})
    CHECK(read(text).settings.seconds == 420);
  CHECK(read("sandbox.seconds = 900").settings.seconds == 900);
  const Rubric kept =
      read("late_penalty = 0.1\ncases.seed = 123456789012345678\nsandbox.disk_mb = 99");
  CHECK(kept.scoring.late_penalty == 0.1);
  CHECK(kept.settings.seed == 123456789012345678);
  CHECK(kept.settings.disk_mb == 99);
}

LONG_TEST_CASE("Gradescope: the exported script grades a submission, and stops within its limit") {
  const TemporaryFolder root;
  const auto export_with = [&](const std::string& rubric) {
    write_file(root.path() / "r.toml", rubric);
    return must_run({{program(), "export", "gradescope", root.path(), "--lab", "1", "--rubric",
                      root.path() / "r.toml"}});
  };
  CHECK_CONTAINS(export_with("sandbox.seconds = 900\n"), "at least 18");
  CHECK_CONTAINS(export_with("out_of = 10\n"), "time limit is 570 s");
  const fs::path source = root.path() / "source";
  unzip(root.path() / "01-naive-sobel.zip", source);
  CHECK(fs::exists(source / "setup.sh"));
  CHECK_FALSE(fs::exists(source / "course/solutions/01-naive-sobel/reference.cu"));
  // In place of setup.sh, which would build all this again.
  fs::create_directory_symlink(tools_folder(), source / "course/build");
  const auto results_for = [&](const Files& files) {
    fs::remove_all(root.path() / "submission");
    write_files(root.path() / "submission", files);
    must_run({{"bash", source / "run_autograder"},
              {{"AUTOGRADER", root.path()}, {"WARPLAB_COURSE", source / "course"}}});
    return Json::parse(read_file(root.path() / "results/results.json"));
  };
  const Json graded = results_for({{"kernel.cu", read_file(starter_file(find_lab("1")))}});
  CHECK(graded["score"] == 6);
  CHECK(graded["tests"].size() == 3);
  CHECK(graded["tests"][1]["status"] == "failed");
  CHECK(graded["leaderboard"].size() == 1);
  fs::remove(source / "course/build");
  write_file(source / "course/build/warplab",
             "#!/bin/bash\necho '{\"score\": 3}' >\"${!#}\"\nexec sleep 1000\n");
  fs::permissions(source / "course/build/warplab", fs::perms::owner_all);
  write_file(source / "time-limit", "7\n");
  CHECK(results_for({{"kernel.cu", ""}})["score"] == 3);
}

}  // namespace warplab::testing
