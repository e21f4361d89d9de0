#include "judge/check/sample_evidence.hpp"

#include <algorithm>
#include <map>

#include "judge/cases/case_list.hpp"
#include "judge/results/floor.hpp"

namespace warplab {
namespace {

using Ranges = std::vector<std::array<uint64_t, 2>>;

// What launches have stored in one allocation, since the last time that its values were replaced.
struct Contents {
  double stored = 0;
  bool is_exact = true;  // `stored` was counted, and not estimated
  bool was_read = false;
  Ranges true_ranges;  // stored by blocks that read true values
};

// The bytes that must have been stored, if a launch loads that much from the allocation.
double bytes_needed(const DeviceCase& device_case, const SampledAllocation& allocation) {
  const Case& spec = device_case.data().spec();
  // The student's own allocation may be larger than it needs to be.
  size_t whole = std::min<size_t>(allocation.size / 2, spec.size());
  for (size_t i = 0; i < spec.buffers.size(); ++i) {
    if (device_case.address(static_cast<int>(i)) == allocation.address)
      // A lab of arrays gives room for partial results, of which a kernel need use only a little.
      whole = spec.output().is_array && spec.buffers[i].role == Role::Scratch
                  ? 0
                  : payload_bytes(spec.buffers[i]);
  }
  // Loads are counted with their repeats, so they tell only if all of it could have been needed.
  return allocation.loaded >= 0.8 * static_cast<double>(whole) ? static_cast<double>(whole) : 0;
}

// Of the values that a launch overwrites in place. It may correct a few of them, or all but the
// first block's. Anything between is more likely a grid that is too small.
double bytes_kept(const Contents& contents, const SampledAllocation& allocation) {
  const double changed = allocation.most_stored / contents.stored;
  const bool is_plausible = allocation.loaded > 0 && (changed < 0.01 || changed > 0.999);
  return is_plausible ? std::max(0.0, contents.stored - allocation.most_stored) : 0;
}

// The first wrong value among those in the ranges, each of which lies within one row.
std::optional<Comparison> compare_ranges(const Lab& lab, DeviceCase& device_case,
                                         const Ranges& ranges) {
  const Dataset& data = device_case.data();
  const size_t pitch = data.pitch(data.buffer_count() - 1);
  const size_t size = size_of(data.spec().output().element);
  std::map<int, Ranges> by_row;
  for (const auto& [begin, end] : ranges)
    by_row[static_cast<int>(begin / pitch)].push_back({begin % pitch, begin % pitch + end - begin});
  if (by_row.empty()) return std::nullopt;
  const Oracle oracle = oracle_for(lab, data, 0);
  for (const auto& [row, in_row] : by_row) {
    std::optional<Comparison> comparison = compare(oracle, data, 0, device_case.output(row, 1));
    if (!comparison) continue;
    std::vector<Mark> marks(comparison->marks.size(), Mark::Right);
    for (const auto& [begin, end] : in_row) {
      for (size_t i = (begin + size - 1) / size; i < std::min(end / size, marks.size()); ++i)
        marks[i] = comparison->marks[i] == Mark::Right ? Mark::Right : Mark::Wrong;
    }
    comparison->wrong_values = std::count(marks.begin(), marks.end(), Mark::Wrong);
    comparison->marks = std::move(marks);
    if (comparison->wrong_values > 0) return comparison;
  }
  return std::nullopt;
}

}  // namespace

SampleEvidence find_evidence(const Lab& lab, DeviceCase& device_case,
                             const std::vector<SampledLaunch>& launches,
                             const sim::Transfers& transfers) {
  SampleEvidence evidence;
  std::map<uint64_t, Contents> allocations;
  for (const SampledLaunch& launch : launches) {
    for (const SampledAllocation& allocation : launch.allocations) {
      Contents& contents = allocations[allocation.address];
      if (allocation.loaded > 0 && contents.stored > 0) {
        evidence.is_doubtful |= contents.stored < bytes_needed(device_case, allocation);
        contents.was_read = true;
      }
      if (allocation.most_stored == 0) continue;
      if (contents.was_read) contents = {bytes_kept(contents, allocation)};
      contents.stored += allocation.most_stored;
      contents.is_exact &=
          launch.all_blocks_ran && launch.read_true_values && allocation.loaded == 0;
      if (launch.read_true_values)
        contents.true_ranges.insert(contents.true_ranges.end(), allocation.stored_ranges.begin(),
                                    allocation.stored_ranges.end());
    }
  }

  const Case& spec = device_case.data().spec();
  const size_t needed = payload_bytes(spec.output());
  const Contents& output =
      allocations[device_case.address(static_cast<int>(spec.buffers.size()) - 1)];
  const auto is_whole = [&](const auto& entry) {
    return entry.second.stored >= static_cast<double>(needed);
  };
  const bool copied_into_place =
      transfers.copied >= needed && std::any_of(allocations.begin(), allocations.end(), is_whole);

  // Copies fill an output in host memory, and only a whole run shows what they bring.
  evidence.is_doubtful |= spec.output().on_host && can_run_whole(spec);
  if (output.stored < static_cast<double>(needed) && !copied_into_place && !spec.output().on_host) {
    evidence.is_doubtful = true;
    // If a whole run is possible, it will show which values are missing.
    const auto all_ran = [](const SampledLaunch& launch) { return launch.all_blocks_ran; };
    if (!can_run_whole(spec) && output.is_exact &&
        std::all_of(launches.begin(), launches.end(), all_ran) &&
        output.stored + static_cast<double>(transfers.copied + transfers.filled) <
            static_cast<double>(needed))
      evidence.finding = {FindingKind::WrongOutput,
                          finding::TooFewStores{static_cast<uint64_t>(output.stored), needed}};
  }
  if (const std::optional<Comparison> wrong =
          compare_ranges(lab, device_case, output.true_ranges)) {
    evidence.is_doubtful = true;
    // Otherwise a block that was not run, or a copy, might have put the right value there later.
    if (launches.size() == 1 && transfers.copied == 0 && transfers.filled == 0)
      evidence.finding = {FindingKind::WrongOutput, describe_first_wrong(*wrong, spec.name)};
  }
  return evidence;
}

}  // namespace warplab
