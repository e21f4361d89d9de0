#include "harness/sampling.hpp"

#include "compile/cache.hpp"
#include "compile/module.hpp"
#include "harness/stage.hpp"
#include "lab/catalog.hpp"
#include "lab/compiled_reference.hpp"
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
  for (const fs::path& tool : tools)
    identity += fmt::format("{} {}\n", fs::file_size(tool),
                            fs::last_write_time(tool).time_since_epoch().count());
  return identity;
}

std::string sample_as_text(const Lab& lab, const fs::path& file, const fs::path& module) {
  const Sampled sampled = sample_benchmarks(lab, module, {});
  if (!sampled.problem.empty())
    throw Error("{} cannot be estimated: {}", display_path(file), sampled.problem);
  std::string text;
  for (const Profiles& launches : sampled.benchmarks) {
    for (const LaunchProfile& launch : launches) text += serialise(launch) + "\n";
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
                          const Sandbox* sandbox) {
  Sampled sampled;
  try {
    Child child(setup, sandbox);
    child.load(module);
    child.set_effort({false, true, true});
    for (const Case& spec : estimated_cases(lab)) {
      const Dataset data(spec, Random(1), Dataset::Layout::Sampled);
      Stage stage(child, data);
      stage.launch();
      stage.release();
      Tidings tidings = child.tidings();
      if (tidings.stopped) return {{}, tidings.stopped->message};
      if (tidings.launches.empty()) return {{}, "no kernel is launched for " + spec.name};
      sampled.benchmarks.push_back(std::move(tidings.launches));
    }
  } catch (const ChildFailure& failure) {
    return {{}, "the full size fails: " + failure.reason()};
  }
  return sampled;
}

std::string samples_text(const Lab& lab, const fs::path& file) {
  if (is_withheld(lab, file)) return read_file(reference_samples(lab));
  const fs::path module = build_for_simulator(lab, load_source(file)).required(file);
  const Built cached =
      cached_build(cache_folder(), tools_identity() + content_hash(read_file(module)),
                   [&](const fs::path& product) {
                     write_file(product, sample_as_text(lab, file, module));
                     return Built{product};
                   });
  return read_file(cached.product);
}

std::vector<Profiles> sample_ours(const Lab& lab, const fs::path& file) {
  std::vector<Profiles> benchmarks;
  Profiles launches;
  for (const std::string& line : split(samples_text(lab, file), '\n')) {
    if (line == kEndOfBenchmark) {
      benchmarks.push_back(std::exchange(launches, {}));
    } else {
      launches.push_back(deserialise(line));
    }
  }
  return benchmarks;
}

std::vector<Speed> estimated_speeds(const Lab& lab, const std::vector<Explanation>& own,
                                    const DeviceProfile& device) {
  std::array<std::vector<Profiles>, 2> ours;
  parallel_for(2, [&](size_t i) {
    ours[i] = sample_ours(lab, i == 0 ? starter_file(lab) : reference_file(lab));
  });
  const std::vector<Case> cases = estimated_cases(lab);
  std::vector<Speed> speeds;
  for (size_t i = 0; i < own.size(); ++i) {
    Speed speed{cases[i].name,
                false,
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
