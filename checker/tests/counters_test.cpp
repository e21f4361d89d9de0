// Sectors and wavefronts against Nsight Compute's readings on an H100.
#include <cmath>
#include <map>
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

// Global load and store sectors, then shared load and store wavefronts.
using Reading = std::array<long, 4>;

Reading reading_of(const LaunchProfile& launch) {
  const Counters c = launch.total();
  return {std::lround(c.global_load_sectors), std::lround(c.global_store_sectors),
          std::lround(c.shared_load_wavefronts), std::lround(c.shared_store_wavefronts)};
}

// The share by which each counter may differ. docs/explain.md gives the reason for each exception.
using Slack = std::array<double, 4>;

Slack slack_for(const fs::path& file) {
  constexpr double kNotRead = 1e9;  // the metric leaves out ldmatrix
  const std::map<std::string, Slack> exceptions{
      {"labs/09-scan/starter.cu", {0, 0, 0.05, 0}},
      {"solutions/09-scan/steps/3-one-pass.cu", {0.05, 0, 0.16, 0}},
      {"solutions/09-scan/reference.cu", {0.05, 0, 0.1, 0}},
      {"solutions/11-tensor-cores/steps/2-staged.cu", {0, 0, kNotRead, 0}},
      {"solutions/11-tensor-cores/steps/3-padded.cu", {0.16, 0, kNotRead, 0}},
      {"solutions/11-tensor-cores/reference.cu", {0, 0, kNotRead, 0}},
      {"labs/13-sparse/starter.cu", {0.003, 0, 0, 0}}};
  const auto found = exceptions.find(file.lexically_relative(course_folder()));
  return found == exceptions.end() ? Slack{} : found->second;
}

void expect_readings(const Profiles& launches, const std::vector<Reading>& readings,
                     const Slack& slack = {}) {
  REQUIRE(!readings.empty());
  REQUIRE(launches.size() == readings.size());
  for (size_t i = 0; i < launches.size(); ++i) {
    const Reading ours = reading_of(launches[i]);
    for (size_t k = 0; k < ours.size(); ++k) {
      CHECK_MESSAGE(std::labs(ours[k] - readings[i][k]) <= slack[k] * std::max(readings[i][k], 1L),
                    ours[k], " for ", readings[i][k], " in ", "launch ", i, " ", launches[i].kernel,
                    ", counter ", k);
    }
  }
}

// Each row is a file, a kernel and a reading. programs/record_counters.py writes them.
std::vector<Reading> recorded(const fs::path& file) {
  std::vector<Reading> readings;
  for (const std::vector<std::string>& row : table_in(read_file(program_file("counters.tsv")))) {
    if (course_folder() / row[0] == file)
      readings.push_back(
          {std::stol(row.at(2)), std::stol(row.at(3)), std::stol(row.at(4)), std::stol(row.at(5))});
  }
  return readings;
}

}  // namespace

LONG_TEST_CASE("all 163 access patterns are counted as an H100 counts them") {
  std::vector<Reading> readings;
  for (const std::string& line :
       split(read_file(program_file("hardware/access_patterns.csv")), '\n')) {
    if (starts_with(line, "launch")) continue;
    const std::vector<std::string> fields = split(line, ',');  // a kernel's name has commas too
    const auto from_end = [&](size_t place) { return std::stol(fields.at(fields.size() - place)); };
    readings.push_back({from_end(9), from_end(7), from_end(5), from_end(2)});
  }
  CHECK(readings.size() == 163);
  expect_readings(
      run_program(captured(program_file("hardware/access_patterns.cu"))).explanation.launches,
      readings);
}

LONG_TEST_CASE("textbook kernels and wide shared accesses are counted as an H100 counts them") {
  for (const fs::path& file : files_in(program_file("textbook"), ".cu")) {
    INFO(file);
    expect_readings(run_program(captured(file)).explanation.launches, recorded(file));
  }
}

LADDER_TEST_CASE("every starter, step and reference is counted as an H100 counts it") {
  for (const Lab& lab : labs_under_test()) {
    for (const fs::path& file : ladder_of(lab)) {
      INFO(file);
      expect_readings(ladder_result(file).counted, recorded(file), slack_for(file));
    }
  }
}

}  // namespace warplab::testing
