// What the labs beyond the first six need: libraries that earn nothing, exact arrays, sums that are
// judged whole, and a place in the course that disturbs nobody.
#include <set>

#include "model/course/lab_status.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

TEST_CASE("a newcomer starts at lab 0, and someone who has begun is not sent back") {
  std::vector<LabStatus> statuses{{"00"}, {"01"}, {"02"}};
  CHECK(first_unfinished(statuses)->lab == "00");
  statuses[1].started = true;
  CHECK(first_unfinished(statuses)->lab == "01");
  statuses[1].complete = true;
  CHECK(first_unfinished(statuses)->lab == "02");
  statuses[2].complete = true;
  CHECK(first_unfinished(statuses)->lab == "00");
}

TEST_CASE("a number that an instructor's lab has too means theirs, and a name still means ours") {
  const Course course;
  write_file(course / "labs/07-zoom/checker.cpp", "");
  write_file(course / "labs/07-zoom/starter.cu", "");
  CHECK(course.lab({"start", "7"}).succeeded());
  CHECK(fs::exists(course / "labs/07-zoom/kernel.cu"));
  CHECK_CONTAINS(course.lab({"start", "reduction"}).output, " 07-reduction");
  CHECK(fs::exists(course / "labs/07-reduction/kernel.cu"));
}

TEST_CASE("every starter includes only headers that the grading sandbox shows") {
  for (const Lab& lab : all_labs()) {
    std::set<std::string> shown_headers;
    for (const fs::path& header : lab_headers(lab)) shown_headers.insert(header.filename());
    for (const std::string& line : split(read_file(starter_file(lab)), '\n')) {
      if (starts_with(line, "#include \""))
        CHECK_MESSAGE(shown_headers.count(split(line, '"').at(1)) == 1, lab.name, ": ", line);
    }
  }
}

TEST_CASE("a workspace that lacks a later lab does not offer it") {
  const Course course;
  CHECK_CONTAINS(course.lab({"list"}).output, "first-kernel");
  fs::remove_all(course / "labs/00-first-kernel");
  CHECK_FALSE(contains(course.lab({"list"}).output, "first-kernel"));
}

LONG_TEST_CASE("the library that a lab competes with is correct, and does not complete it") {
  const Lab& lab = find_lab("7");
  const CheckResult result =
      check(lab, load_source(solution_folder(lab) / "peers/cub.cu"), simulated());
  CHECK(result.verdict == Verdict::Correct);
  CHECK_FALSE(result.complete());
  CHECK_CONTAINS(shown(result), "uses CUB");
}

LONG_TEST_CASE("an array has no padding, so a wide load past its end is reported") {
  const CheckResult result =
      check_edited(find_lab("0"), reference_file(find_lab("0")),
                   {{"load_group_or_zeros<4>(x, i, n)", "load_group<4>(x, i < n ? i : 0)"}});
  CHECK(has_finding(result, FindingKind::OutOfBounds));
}

LONG_TEST_CASE("a scan whose last pass stops early at a large size is wrong") {
  const CheckResult result =
      check_edited(find_lab("9"), step_files(find_lab("9")).at(1),
                   {{"add_totals<<<tiles - 1,", "add_totals<<<min(tiles - 1, 1024),"}});
  CHECK(result.verdict == Verdict::Wrong);
  CHECK_CONTAINS(shown(result), "n = 67108864");
}

LONG_TEST_CASE("a scan in which each block waits for the one before it is correct, and very slow") {
  const Lab& lab = find_lab("9");
  const CheckResult result = check_edited(
      lab, reference_file(lab), {{"if (lane == 0) messages[tile] = kOwnSum + own_sum;", ""}},
      simulated(Timed::Yes));
  CHECK(result.verdict == Verdict::Correct);
  CHECK(result.meets_every_target());
  CHECK_FALSE(result.complete());
  CHECK(result.speeds.at(0).speedup_vs_starter < 0.5);
  CHECK(result.explanations.at(0).causes.at(0).kind == CauseKind::BlockChain);
}

LONG_TEST_CASE("a scan that relies on the order of the blocks is told so") {
  const Lab& lab = find_lab("9");
  const CheckResult result =
      check_edited(lab, reference_file(lab), {{"atomicAdd(next_tile, 1)", "blockIdx.x"}});
  CHECK_FALSE(result.complete());
  CHECK_CONTAINS(shown(result), "may not have started");
}

LADDER_TEST_CASE("the estimate of a sparse product includes its longest row") {
  for (const Lab& lab : labs_under_test()) {
    if (lab.busiest_place == 0) continue;
    const LaunchProfile& launch =
        ladder_result(starter_file(lab)).explanations.at(0).launches.at(0);
    CHECK(launch.longest_warp.instructions > 5 * 50'000);
    CHECK(launch.blocks_run > 1);
  }
}

}  // namespace warplab::testing
