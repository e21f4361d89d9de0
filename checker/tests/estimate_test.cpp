// Estimates against times that were recorded on an H100. Nothing is timed here.
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

namespace {

bool is_close(const LaunchProfile& launch, const std::string& measured_us) {
  const double ratio = estimate(launch, h100_profile()).time_us / std::stod(measured_us);
  return std::max(ratio, 1 / ratio) <= 1.35;
}

}  // namespace

LONG_TEST_CASE("four in five kernels that the estimate was not fitted on are within 1.35 times") {
  const Profiles launches =
      run_program(captured(program_file("textbook/held_out.cu"), {"1024"})).explanation.launches;
  const auto rows = table_in(read_file(program_file("textbook/held_out.tsv")));
  REQUIRE(launches.size() + 1 == rows.size());
  size_t close = 0;
  for (size_t i = 0; i < launches.size(); ++i)
    close += is_close(launches[i], rows[i + 1].at(1)) ? 1 : 0;
  CHECK(5 * close >= 4 * launches.size());
}

LONG_TEST_CASE(
    "so are half of the kinds of kernel that a whole course has, and none is off by 2.25 times") {
  const Profiles launches =
      run_program(captured(program_file("course_kernels/held_out.cu"))).explanation.launches;
  const auto rows = table_in(read_file(program_file("course_kernels/held_out.tsv")));
  REQUIRE(launches.size() == rows.size());
  size_t close = 0;
  for (size_t i = 0; i < launches.size(); ++i) {
    close += is_close(launches[i], rows[i].at(1)) ? 1 : 0;
    const double ratio = estimate(launches[i], h100_profile()).time_us / std::stod(rows[i].at(1));
    CHECK_MESSAGE(std::max(ratio, 1 / ratio) < 2.25, rows[i].at(0));
  }
  CHECK(2 * close >= launches.size());
}

LADDER_TEST_CASE(
    "any two versions of a lab that differ by 1.3 times are estimated in the right order") {
  const Json recorded = Json::parse(read_file(course_folder() / "docs/h100-bench.json"));
  std::map<std::string, Json> entries;
  for (const Json& entry : recorded["labs"]) entries[entry["lab"]] = entry;
  for (const Lab& lab : labs_under_test()) {
    const std::vector<fs::path> files = ladder_of(lab);
    const Json& entry = entries.at(lab.name);
    for (size_t benchmark = 0; benchmark <= entry["also"].size(); ++benchmark) {
      const Json& ladder = benchmark == 0 ? entry : entry["also"][benchmark - 1];
      std::vector<double> measured{ladder["starter_us"]};
      for (const Json& step : ladder["steps"]) measured.push_back(step["time_us"]);
      measured.push_back(ladder["reference_us"]);
      REQUIRE(measured.size() == files.size());
      const auto estimated = [&](size_t i) {
        return ladder_result(files[i]).speeds.at(benchmark).time_us;
      };
      for (size_t pair = 0; pair < files.size() * files.size(); ++pair) {
        const size_t slow = pair / files.size();
        const size_t fast = pair % files.size();
        if (measured[slow] >= 1.3 * measured[fast])
          CHECK_MESSAGE(estimated(slow) > estimated(fast), files[slow], files[fast]);
      }
    }
  }
}

LONG_TEST_CASE(
    "a device profile in format 1 opens and changes the estimate, and a bad one is named") {
  const Course course;
  const auto check_with = [&](const std::string& text) {
    write_file(course / "gpu.json", text);
    return course.lab({"check", "1", "--on", "simulator", "--profile", course / "gpu.json",
                       "--json", course / "out.json"});
  };
  const std::string stored = read_file(program_file("profile-format-1.json"));
  CHECK_CONTAINS(check_with(stored).output, "estimated for the Half an H100");
  const Json speed = Json::parse(read_file(course / "out.json"))["speed"];
  const CheckResult starter = check(find_lab("1"), edited_sobel({}), simulated(Timed::Yes));
  const double usual = starter.speeds.at(0).time_us;
  CHECK(speed["basis"] == "estimated");
  CHECK(speed["time_us"].get<double>() == doctest::Approx(2 * usual).epsilon(0.1));

  CHECK_CONTAINS(check_with("[]").output, "not a device profile");
  CHECK_CONTAINS(check_with(replace_all(stored, "\"format\": 1", "\"format\": 9")).output,
                 "later release");
  const ProcessResult lacking = check_with(replace_all(stored, "clock_mhz", "clock"));
  CHECK(lacking.exit_code == 2);
  CHECK_CONTAINS(lacking.output, "\"clock_mhz\" must be");
}

TEST_SUITE("gpu") {
  TEST_CASE("calibrate writes a profile that opens") {
    const Course course;
    CHECK(course.lab({"calibrate", "--out", course / "gpu.json"}).succeeded());
    CHECK(parse_device_profile(read_file(course / "gpu.json"), "").spec.multiprocessors >= 1);
  }
}

}  // namespace warplab::testing
