#include "judge/check/sampling.hpp"

#include "judge/compile/cache.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/device_case.hpp"
#include "model/lab/catalog.hpp"
#include "model/lab/compiled_reference.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kEndOfBenchmark = "end";

// Changes whenever the checker or the simulator is built again.
std::string tools_identity() {
  std::string identity;
  std::vector<fs::path> tools = files_in(tools_folder() / "simulator", ".so");
  tools.push_back(tools_folder() / "warplab");
  for (const fs::path& tool : tools) identity += file_identity(tool);
  return identity;
}

std::string sample_as_text(const Lab& lab, const fs::path& file, const fs::path& module) {
  const Sampled sampled = sample_benchmarks(lab, module, {});
  if (sampled.failure)
    throw Error("{0} cannot be estimated. `lab check {1} --file {0}` says why", display_path(file),
                lab.name);
  std::string text;
  for (const Profiles& launches : sampled.benchmarks) {
    for (const LaunchProfile& launch : launches) text += encode_profile(launch) + "\n";
    text += kEndOfBenchmark + std::string("\n");
  }
  return text;
}

}  // namespace

std::vector<Case> estimated_cases(const Lab& lab) {
  Random random(1);
  return lab.benchmarks(random);
}

Traffic traffic_of(const Lab& lab, const Case& spec) {
  const double written =
      static_cast<double>(spec.output().row_bytes()) * spec.output().shape.rows();
  return {static_cast<double>(bytes_moved(lab, spec)) - written, written};
}

Sampled sample_benchmarks(const Lab& lab, const fs::path& module, const SimulatorSetup& setup,
                          const Confinement* sandbox) {
  Sampled sampled;
  try {
    Runner runner(setup, sandbox);
    runner.load(module);
    sim::LaunchOptions sampling;
    sampling.count = true;
    sampling.sample = true;
    runner.set_launch_options(sampling);
    for (const Case& spec : estimated_cases(lab)) {
      const Dataset data(spec, Random(1), Dataset::Layout::Sampled);
      DeviceCase device_case(runner, data);
      device_case.launch();
      device_case.release();
      SimulatorReport report = runner.simulator_report();
      if (report.stopped) return {{}, note::NoEstimate{spec.name, {}, Problem{*report.stopped}}};
      if (report.launches.empty()) return {{}, note::NoEstimate{spec.name}};
      sampled.benchmarks.push_back(std::move(report.launches));
    }
  } catch (const RunnerFailure& failure) {
    note::NoEstimate why{"", {}, failure.outcome.problem};
    if (!failure.outcome.findings.empty()) why.finding = failure.outcome.findings[0];
    return {{}, why};
  }
  return sampled;
}

std::string samples_text(const Lab& lab, const fs::path& file) {
  if (is_withheld(lab, file)) return read_file(reference_samples(lab));
  const fs::path module = build_for_simulator(lab, load_source(file)).required(file);
  return cached_text(tools_identity() + lab_identity(lab) + content_hash(read_file(module)),
                     [&] { return sample_as_text(lab, file, module); });
}

std::vector<Profiles> sample_course_kernel(const Lab& lab, const fs::path& file) {
  std::vector<Profiles> benchmarks;
  Profiles launches;
  for (const std::string& line : split(samples_text(lab, file), '\n')) {
    if (line == kEndOfBenchmark) {
      benchmarks.push_back(std::exchange(launches, {}));
    } else {
      launches.push_back(decode_profile(line));
    }
  }
  return benchmarks;
}

std::vector<Speed> estimated_speeds(const Lab& lab, const std::vector<Explanation>& own,
                                    const DeviceProfile& device) {
  std::array<std::vector<Profiles>, 2> ours;
  parallel_for(2, [&](size_t i) {
    ours[i] = sample_course_kernel(lab, i == 0 ? starter_file(lab) : reference_file(lab));
  });
  const std::vector<Case> cases = estimated_cases(lab);
  std::vector<Speed> speeds;
  for (size_t i = 0; i < own.size(); ++i) {
    Speed speed{cases[i].name,
                /*measured=*/false,
                static_cast<double>(bytes_moved(lab, cases[i])),
                own[i].estimate.time_us,
                estimate(ours[0].at(i), device).time_us,
                estimate(ours[1].at(i), device).time_us,
                own[i].floor_us};
    speed.speedup_vs_starter = speed.starter_us / speed.time_us;
    speed.speedup_vs_reference = speed.reference_us / speed.time_us;
    speeds.push_back(speed);
  }
  return speeds;
}

}  // namespace warplab
