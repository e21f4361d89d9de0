#include "judge/check/baseline_estimates.hpp"

#include "judge/cases/case_list.hpp"
#include "judge/check/sampler.hpp"
#include "judge/compile/cache.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/module.hpp"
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
  Sampler sampler({lab, module});
  std::string text;
  for (const Case& spec : estimated_cases(lab)) {
    const Sample sample = sampler.sample_benchmark(spec);
    if (sample.launches.empty() || !sample.findings.empty())
      throw Error("the time of {0} cannot be estimated. To see why, run `lab check {1} --file {0}`",
                  display_path(file), lab.name);
    for (const LaunchProfile& launch : sample.launches) text += encode_profile(launch) + "\n";
    text += kEndOfBenchmark + std::string("\n");
  }
  return text;
}

}  // namespace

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

Baselines sample_baselines(const Lab& lab) {
  Baselines baselines;
  parallel_for(2, [&](size_t i) {
    (i == 0 ? baselines.starter : baselines.reference) =
        sample_course_kernel(lab, i == 0 ? starter_file(lab) : reference_file(lab));
  });
  return baselines;
}

std::vector<Speed> estimated_speeds(const Lab& lab, const std::vector<Explanation>& own,
                                    const Baselines& baselines, const DeviceProfile& device) {
  const std::vector<Case> cases = estimated_cases(lab);
  std::vector<Speed> speeds;
  for (size_t i = 0; i < own.size(); ++i) {
    Speed speed{cases[i].name,
                /*measured=*/false,
                static_cast<double>(bytes_moved(lab, cases[i])),
                own[i].estimate.time_us,
                estimate(baselines.starter.at(i), device).time_us,
                estimate(baselines.reference.at(i), device).time_us,
                own[i].floor_us};
    speed.speedup_vs_starter = speed.starter_us / speed.time_us;
    speed.speedup_vs_reference = speed.reference_us / speed.time_us;
    speeds.push_back(speed);
  }
  return speeds;
}

}  // namespace warplab
