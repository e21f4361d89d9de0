#include "judge/check/reduction_evidence.hpp"

#include <algorithm>
#include <map>

#include "judge/results/floor.hpp"

namespace warplab {
namespace {

// Whether much of an input, or of the partial results in some buffer, is never loaded.
bool leaves_values_unused(const DeviceCase& device_case,
                          const std::vector<SampledLaunch>& launches) {
  constexpr double kLeastShareLoaded = 0.9;
  const std::vector<Buffer>& buffers = device_case.data().spec().buffers;
  const auto address = [&](size_t buffer) { return device_case.address(static_cast<int>(buffer)); };
  std::map<uint64_t, double> unused;  // bytes, by allocation
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].role == Role::Input)
      unused[address(i)] = kLeastShareLoaded * static_cast<double>(payload_bytes(buffers[i]));
  }
  for (const SampledLaunch& launch : launches) {
    for (const SampledAllocation& allocation : launch.allocations)
      unused[allocation.address] += kLeastShareLoaded * allocation.most_stored - allocation.loaded;
  }
  unused.erase(address(buffers.size() - 1));
  return std::any_of(unused.begin(), unused.end(),
                     [](const auto& entry) { return entry.second > 0; });
}

}  // namespace

SampleEvidence find_evidence_of_reduction(const Lab& lab, DeviceCase& device_case,
                                          const std::vector<SampledLaunch>& launches) {
  const auto all_ran = [](const SampledLaunch& launch) { return launch.all_blocks_ran; };
  if (!std::all_of(launches.begin(), launches.end(), all_ran))
    return {std::nullopt, leaves_values_unused(device_case, launches)};

  const Dataset& data = device_case.data();
  const std::optional<Comparison> wrong =
      compare(oracle_for(lab, data, 0), data, 0, device_case.whole_output());
  if (!wrong) return {};
  return {Finding{FindingKind::WrongOutput, describe_first_wrong(*wrong, data.spec().name)}};
}

}  // namespace warplab
