// What a student edition gives away, and how a student takes the next one.
#include <regex>
#include <string>
#include <vector>

#include "course/student/course_files.hpp"
#include "course/student/edition.hpp"
#include "course/student/hints.hpp"
#include "instructor/editions/student.hpp"
#include "instructor/editions/student_pages.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

// The text of every file, by its path in the folder.
Files files_below(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry);
  }
  return files;
}

// Without compiled references, which take most of the time of an export.
fs::path write_edition(const fs::path& folder, const std::string& through) {
  write_edition_files(folder, labs_through(through));
  write_edition_list(folder);
  return folder;
}

void check_links(const fs::path& edition, const std::string& page, const std::string& text) {
  static const std::regex kLink(R"(\]\(([^)#:\s]*[./][^)#:\s]*)[)#])");
  for (std::sregex_iterator link(text.begin(), text.end(), kLink), end; link != end; ++link) {
    if (!fs::exists((edition / page).parent_path() / link->str(1)))
      FAIL_CHECK(page, " links to ", link->str(1));
  }
}

}  // namespace

TEST_CASE("edition: no file gives away an answer, names a later lab or has a dead link") {
  const SolutionLines solutions(lab_names());
  REQUIRE(solutions.count() > 300);
  for (const std::string through : {"0", "4", ""}) {
    INFO("through ", through);
    const TemporaryFolder folder;
    const fs::path edition = write_edition(folder.path(), through);
    std::vector<std::string> answers{"-32-wide", "pitch 176", "16 to 32", "Step 1", "Stop here"};
    for (const std::string& lab : lab_names()) {
      for (const fs::path& step : step_files(lab)) answers.push_back(step.stem());
    }
    const std::vector<std::string> later = StudentPages(labs_through(through)).unreleased();
    CHECK(later.empty() == through.empty());

    for (const auto& file : files_below(edition)) {
      const std::string& name = file.first;
      const std::string& text = file.second;
      if (ends_with(name, ".md")) check_links(edition, name, text);
      if (starts_with(name, "checker/")) continue;
      for (const std::string& lab : later) {
        // A reference page may use a lab's path as an example.
        if (contains(starts_with(name, "docs/") ? name : name + text, lab))
          FAIL_CHECK(name, " names ", lab);
      }
      if (const std::string line = solutions.quoted_in(text); !line.empty())
        FAIL_CHECK(name, " quotes ", line);
      for (const std::string& answer : answers) {
        if (contains(name + text, answer)) FAIL_CHECK(name, " has ", answer);
      }
      if (std::regex_search(name, std::regex("figures/(chart|warp|passes)")))
        FAIL_CHECK(name, " shows an answer");
      if (starts_with(name, "slides/") && ends_with(name, ".md"))
        CHECK_FALSE_MESSAGE(contains(replace_all(text, "<!-- _class", ""), "<!--"), name);
    }
    CHECK(course_files(edition, {"checker/tests", "checker/benchmarks"}).empty());
    CHECK(fs::exists(edition / "common/tensor.cuh") == through.empty());
    CHECK(fs::exists(edition / "common/warp.cuh") == through.empty());
    CHECK_FALSE(contains(read_file(edition / "docs/explain.md"), "'s step"));
  }
}

TEST_CASE("edition: each lab keeps its task, its slides up to the task, and its hints in words") {
  const TemporaryFolder folder;
  const fs::path edition = write_edition(folder.path(), "");
  for (const std::string& lab : lab_names()) {
    INFO(lab);
    const fs::path own = edition / "labs" / lab;
    CHECK(read_file(own / "starter.cu") == read_file(starter_file(lab)));
    if (!fs::exists(lab_folder(lab) / "README.md")) continue;
    CHECK_FALSE(contains(read_file(own / "README.md"), "leaves out"));
    const std::string deck = read_file(edition / "slides" / (lab + ".md"));
    CHECK(deck.rfind("\n## ") == deck.find("\n## Your turn"));

    const std::string hints = read_file(own / "hints.md");
    CHECK(SolutionLines({lab}).quoted_in(hints + deck) == "");
    const std::vector<HintTopic> topics = parse_hints(hints);
    const std::vector<HintTopic> whole = parse_hints(read_file(lab_folder(lab) / "hints.md"));
    REQUIRE(topics.size() == whole.size());
    for (size_t i = 0; i < topics.size(); ++i) {
      CHECK(topics[i].levels.size() == whole[i].levels.size());
      CHECK(topics[i].levels.at(0) == whole[i].levels.at(0));
    }
  }
  CHECK(fs::exists(edition / "labs/12-streams/blur.cuh"));
  CHECK(fs::exists(edition / "labs/sample.png"));
}

TEST_CASE("edition: the rules hold for an instructor's own pages") {
  const StudentPages pages(labs_through("4"));
  const auto rewritten = [&](const char* path, const std::string& page) {
    return pages.rewrite(path, page).value_or("left out");
  };
  const std::string fix = "constexpr int kBlockWidth = 32;";
  CHECK(rewritten("labs/04-bank-conflicts/notes.md", "Try:\n\n  ~~~\n  " + fix + "\n  ~~~\n") ==
        "Try:\n\n*This edition leaves out the solution's code.*\n");
  CHECK(rewritten("slides/04-bank-conflicts-extra.md", "# The fix\n") == "left out");
  CHECK(rewritten("slides/05-texture-remap.md", "## Your turn\n") == "left out");
  CHECK(rewritten("slides/review.md",
                  "<!-- _class: ask -->\n# One\n<!-- Say\n\nthis. -->\n\n---\n\n# Two\n\n"
                  "[generated]: <> (chart 4 2)\n\n![](x.svg)\n\n[end]: <>\n") ==
        "<!-- _class: ask -->\n# One\n");
  CHECK(rewritten("docs/x.md", "It is rough. Lab 6's\nstarter scatters. So it is slow.\n\nNext.") ==
        "It is rough.\n\nNext.\n");
  CHECK(without_dead_links("[a](a.md), [b\nc](b.md#d), ![e](e.png)[w](../solutions/r.md), f[i](x)\n"
                           "| [b](b.md) | gone |\n",
                           [](const std::string& link) { return link == "a.md"; }) ==
        "[a](a.md), b\nc, w (your instructor has it), f[i](x)\n");
}

TEST_CASE("update: a later edition adds its labs, and the student loses nothing") {
  const TemporaryFolder folder;
  const fs::path mine = folder.path() / "mine";
  write_file(mine / "docs/withdrawn.md", "old");
  write_edition(mine, "1");
  const Files work{{"labs/01-naive-sobel/kernel.cu", "my kernel"},
                   {"labs/01-naive-sobel/kernel.backup-1.cu", "my backup"},
                   {"labs/01-naive-sobel/mine.cuh", "my header"},
                   {"labs/00-first-kernel/starter.cu", "edited in place"},
                   {".warplab/progress.json", "my progress"}};
  write_files(mine, work);
  write_files(mine, {{"README.md", "my notes"}, {"common/warp.cuh", "my own of that name"}});
  const fs::path next = write_edition(folder.path() / "next", "7");
  fs::permissions(next / "lab", fs::perms::owner_read | fs::perms::owner_write);
  write_file(next / "lab", "changed, and not executable");

  const EditionUpdate update = update_edition(mine, next);
  CHECK(update.new_labs.size() == 6);
  CHECK_FALSE(update.changed_program);
  CHECK(update.backed_up == std::vector<fs::path>{"README.md", "common/warp.cuh"});
  Files expected = files_below(next);
  for (const auto& [name, text] : work) expected[name] = text;
  expected[".warplab/replaced/1/README.md"] = "my notes";
  expected[".warplab/replaced/1/common/warp.cuh"] = "my own of that name";
  expected["edition.txt"] = read_file(mine / "edition.txt");
  CHECK(files_below(mine) == expected);
  CHECK((fs::status(mine / "lab").permissions() & fs::perms::owner_exec) != fs::perms::none);
  CHECK(update_edition(mine, next).changed_files == 0);

  const auto refusal = [&](const fs::path& course, const fs::path& edition) {
    return error_from([&] { update_edition(course, edition); });
  };
  const fs::path earlier = write_edition(folder.path() / "earlier", "2");
  CHECK_CONTAINS(refusal(mine, earlier), "that edition is older");
  CHECK_CONTAINS(refusal(mine, next / "README.md"), "unpack it");
  CHECK_CONTAINS(refusal(mine, folder.path()), "has no edition.txt");
  fs::remove(next / "labs/07-reduction/problem.hpp");
  CHECK_CONTAINS(refusal(mine, next), "it lacks labs/07-reduction/problem.hpp");
  write_file(next / "edition.txt", "warplab edition, format 1\n0 ../outside\n");
  CHECK_CONTAINS(refusal(mine, next), "edition.txt:2");
  CHECK(files_below(mine) == expected);
  const Course whole;
  CHECK_CONTAINS(refusal(whole / "", earlier), "not a student edition");
}

TEST_CASE("update: an edition from the release, which has no list of files, keeps its work") {
  const TemporaryFolder folder;
  const fs::path mine = folder.path() / "mine";
  const Files work{{"labs/01-naive-sobel/kernel.cu", "my kernel"},
                   {"labs/04-bank-conflicts/starter.cu", "a lab that the new edition lacks"}};
  write_files(mine, work);
  write_file(mine / "labs/01-naive-sobel/starter.cu", "edited in place");
  const fs::path next = write_edition(folder.path() / "next", "1");
  CHECK_CONTAINS(must_run({{"env", "-C", mine / "labs", tools_folder() / "warplab", "update", next},
                           {{"WARPLAB_COURSE", next}}}),
                 "New in this edition: 00-first-kernel");
  for (const auto& [name, text] : work) CHECK(read_file(mine / name) == text);
  CHECK(read_file(mine / ".warplab/replaced/1/labs/01-naive-sobel/starter.cu") ==
        "edited in place");
}

TEST_CASE("update: after an edition is unpacked over another, no stale file is built or kept") {
  const TemporaryFolder folder;
  const fs::path mine = write_edition(folder.path() / "mine", "0");
  const Files stale{{"checker/simulator/machine/old.cpp", "old"}, {"build/checker/x/old.o", ""}};
  write_files(mine, stale);
  write_file(mine / "labs/00-first-kernel/mine.cuh", "mine");
  constexpr const char* kScript = R"sh(
    root=$0 build=$0/build
    source "$root/checker/setup/edition.sh"
    is_built_from_this_edition || echo stale
    adopt_edition
    is_built_from_this_edition)sh";
  CHECK(must_run({{"bash", "-euc", kScript, mine}}) == "stale\n");
  for (const auto& file : stale) CHECK_FALSE(fs::exists(mine / file.first));
  CHECK(files_below(mine / ".warplab/replaced").size() == 1);
  CHECK(fs::exists(mine / "labs/00-first-kernel/mine.cuh"));
  write_file(mine / "build/checker/x/new.o", "");
  CHECK(must_run({{"bash", "-euc", kScript, mine}}) == "");
  CHECK(fs::exists(mine / "build/checker/x/new.o"));
}

}  // namespace warplab::testing
