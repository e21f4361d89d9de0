#include "judge/check/counted_case.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warplab {
namespace {

using Reason = note::TargetsNotCounted::Reason;

void distrust_counters(Reason reason, const Case& spec, CheckResult& result) {
  if (!result.counters_unreliable)
    result.notes.emplace_back(note::TargetsNotCounted{reason, spec.name});
  result.counters_unreliable = true;
  for (TargetResult& target : result.targets) target.value.reset();
}

// Counters say nothing of how much runs at once.
bool one_block_does_the_work(const Profiles& launches) {
  const double instructions = total_of(launches).instructions;
  return std::any_of(launches.begin(), launches.end(), [&](const LaunchProfile& launch) {
    return launch.blocks() == 1 && 4 * launch.total().instructions > instructions;
  });
}

}  // namespace

void check_who_did_the_work(const Case& spec, const CountedLaunch& launch, CheckResult& result) {
  constexpr uint64_t kSmallDownload = 4096;    // a flag or a sum
  constexpr uint64_t kSmallUpload = 64 << 10;  // tables, as large as constant memory
  const bool must_copy = std::any_of(spec.buffers.begin(), spec.buffers.end(),
                                     [](const Buffer& buffer) { return buffer.on_host; });
  const bool moves_the_data =
      launch.transfers.downloaded > kSmallDownload || launch.transfers.uploaded > kSmallUpload;
  if ((moves_the_data && !must_copy) || total_of(launch.kernels).instructions == 0)
    distrust_counters(Reason::HostDoesTheWork, spec, result);
}

void check_for_libraries(const Lab& lab, const fs::path& module, CheckResult& result) {
  if (!lab.forbids_libraries) return;
  // A module has its symbols, and its PTX has the names of the headers that gave it code.
  const std::string bytes = read_file(module);
  for (const char* trace :
       {"_ZN3cub", "/cub/block/", "/cub/warp/", "_ZN6thrust", "cublasCreate", "cusparseCreate"}) {
    if (contains(bytes, trace)) distrust_counters(Reason::LibraryDoesTheWork, {}, result);
  }
}

bool is_too_slow_for_the_benchmark(const Lab& lab, const Profiles& counted) {
  return lab.starter_is_one_block && counted.size() == 1 && counted[0].blocks() == 1;
}

void count_timeline_targets(const Lab& lab, const Timeline& timeline, CheckResult& result) {
  if (!result.targets_judged || result.counters_unreliable || timeline.empty()) return;
  for (size_t i = 0; i < lab.targets.size(); ++i) {
    if (!lab.targets[i].measure_timeline) continue;
    result.targets[i].value = lab.targets[i].measure_timeline(timeline);
    result.targets[i].lines = lines_behind(timeline);
  }
}

void count_targets(const Lab& lab, const CheckOptions& options, CaseChecker& checker,
                   CheckResult& result) {
  // The data is always the same, so that the counts are. A submission could have the answer to that
  // data ready, so it must also do about as well on data from the instructor's seed.
  constexpr double kMostExtraInstructions = 1.5;
  const Dataset data = counted_dataset(lab);
  checker.run_repeatedly(data, options.sandbox != nullptr ? 2 : 1, Random(options.seed));
  if (!checker.clean()) return;
  result.targets_judged = true;
  result.counted = checker.launches().front().kernels;
  const Counters total = total_of(result.counted);
  Counters counts;
  counts.add(total, 32.0 / static_cast<double>(data.spec().size()));
  for (size_t i = 0; i < lab.targets.size(); ++i) {
    const Target& target = lab.targets[i];
    if (target.measure_timeline) continue;
    result.targets[i].value =
        target.measure ? target.measure(counts) : target.measure_launches(result.counted);
    result.targets[i].lines =
        lines_behind(target, result.counted, static_cast<double>(data.spec().size()));
  }

  for (const CountedLaunch& launch : checker.launches()) {
    check_who_did_the_work(data.spec(), launch, result);
    if (total_of(launch.kernels).instructions > kMostExtraInstructions * total.instructions)
      distrust_counters(Reason::DependsOnTheData, data.spec(), result);
  }
  if (one_block_does_the_work(result.counted) && !lab.starter_is_one_block)
    distrust_counters(Reason::OneBlockDoesTheWork, data.spec(), result);
}

}  // namespace warplab
