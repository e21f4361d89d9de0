#include <cmath>
#include "report/text/speed_text.hpp"
#include "report/words/note_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

Timings steady(double event_us, double unseen_us = 15, bool held = true) {
  return Timings(9, {event_us, event_us + unseen_us, held, event_us + unseen_us + 100});
}

Speed judged(const Timings& student, const Timings& reference = steady(50)) {
  return measured_speed("test", 100'000'000, student, reference, steady(400), steady(40));
}

}  // namespace

TEST_CASE("a very slow kernel's speed is not rounded to zero") {
  CheckResult result;
  result.speeds = {judged(steady(1'000'000))};
  const std::string text = replace_all(speeds_text(result, Style()), "\n  ", " ");
  CHECK_CONTAINS(text, "1/20000 as fast as the reference");
  CHECK_CONTAINS(text, "less than 1 GB/s");
  CHECK_CONTAINS(text, "less than 1% of the floor's speed");
}

TEST_CASE("a kernel that is measured far from the floor is not told that nothing is left to fix") {
  CheckResult result;
  result.lab = "09-scan";
  result.explanations.emplace_back().at_floor = true;
  result.speeds = {judged(steady(50))};
  CHECK_CONTAINS(shown(result), "nothing left to fix");
  result.speeds = {judged(steady(5000))};
  CHECK_CONTAINS(replace_all(shown(result), "\n  ", " "), "cannot say why the measured time");
}

TEST_CASE("speed is reported against the reference, the starter and the floor") {
  const Speed speed = judged(steady(100));
  CHECK(speed.speedup_vs_reference == 0.5);
  CHECK(speed.speedup_vs_starter == 4);
  CHECK(speed.share_of_floor() == 0.4);
  CHECK(speed.gigabytes_per_second() == 1000);
  CHECK(speed.notes.empty());
}

TEST_CASE("a drift that hits both kernels alike leaves the ratio alone") {
  Timings student;
  Timings reference;
  for (const double drift : {1.0, 1.5, 2.0, 1.2, 3.0}) {
    student.push_back({100 * drift, 100 * drift + 15, true, 100 * drift + 115});
    reference.push_back({50 * drift, 50 * drift + 15, true, 50 * drift + 115});
  }
  CHECK(judged(student, reference).speedup_vs_reference == 0.5);
  CHECK(judged(student, reference).spread == 0);
}

TEST_CASE("noise is reported") {
  Timings student = steady(100);
  for (size_t i = 0; i < student.size(); i += 2) student[i] = {150, 165, true, 265};
  CHECK_CONTAINS(join(notes_words(judged(student).notes), " "), "too noisy");
}

TEST_CASE("work that the events miss is charged from the host's clock") {
  CHECK(judged(steady(2, 113)).time_us == 100);
  CHECK(judged(steady(2, 33)).time_us == 20);
  CHECK(judged(steady(100, 25)).time_us == 100);
}

TEST_CASE("a time that the checker's own clock does not bear out is replaced") {
  for (const double claimed : {50.0, 0.0, -7.0, std::nan("")}) {
    Timings forged = steady(400);
    for (protocol::Timing& timing : forged) timing.event_us = timing.wall_us = claimed;
    CHECK(judged(forged).time_us == 400);
    CHECK_CONTAINS(join(notes_words(judged(forged).notes), " "), "own clock");
  }
}

TEST_CASE("a time far below the floor is flagged") {
  CHECK_CONTAINS(join(notes_words(judged(steady(20)).notes), " "), "far below the floor");
  CHECK(judged(steady(38)).notes.empty());
}

TEST_CASE("the floor counts the bytes of inputs and output, or of the output alone") {
  Random random(1);
  CHECK(bytes_moved(find_lab("4"), find_lab("4").benchmarks(random)[0]) == size_t{8} * 6144 * 6144);
  CHECK(bytes_moved(find_lab("5"), find_lab("5").benchmarks(random)[0]) ==
        size_t{15} * 4096 * 4096);
  CHECK(bytes_moved(find_lab("6"), find_lab("6").benchmarks(random)[0]) ==
        size_t{4} * 2048 * 128 * 128);
}

}  // namespace warplab::testing
