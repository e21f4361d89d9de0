#include "report/trace/trace_guide.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>

#include "report/words/basic_words.hpp"

namespace warplab {

TraceMark opening_mark(const Trace& trace) {
  const WarpTrace& warp = trace.warps.front();
  for (const TracedFinding& traced : trace.findings) {
    for (const std::optional<TraceMark>& mark : {traced.own, traced.other}) {
      if (mark && mark->warp == 0 && warp.step(mark->step) != nullptr) return *mark;
    }
  }
  return {0, warp.first_step, warp.steps.empty() ? 0 : __builtin_ctz(warp.steps.front().active)};
}

bool is_slow(const Trace& trace, const TraceAccess& access) {
  const WarpRequest& request = access.real_request();
  using Optimized = TraceAccess::Optimized;
  const TraceArray::Space space = trace.arrays[access.array].space;
  const bool is_real =
      access.optimized == Optimized::Same || access.optimized == Optimized::Changed;
  if (!is_real && space != TraceArray::Space::Constant) return false;
  // A few extra sectors are normal at the ends of rows, and are mostly in the cache.
  constexpr int kFewSectors = 6;
  if (space == TraceArray::Space::Global)
    return request.cost > kFewSectors && request.cost >= 2 * request.least_cost;
  return request.cost > request.least_cost;
}

std::vector<SlowAccess> slow_accesses(const Trace& trace, const WarpTrace& warp) {
  const auto waste = [](const SlowAccess& slow) {
    return slow.access->real_request().cost - slow.access->real_request().least_cost;
  };
  std::map<int, SlowAccess> by_line;
  for (int64_t number = warp.first_step; number <= warp.last_step(); ++number) {
    const TraceStep& step = *warp.step(number);
    for (size_t i = 0; i < step.accesses.size(); ++i) {
      if (!is_slow(trace, step.accesses[i])) continue;
      const SlowAccess slow{number, i, &step.accesses[i], trace.lines[step.line]};
      SlowAccess& slowest = by_line.try_emplace(step.line, slow).first->second;
      if (waste(slow) > waste(slowest)) slowest = slow;
    }
  }
  std::vector<SlowAccess> all;
  all.reserve(by_line.size());
  for (const auto& [line, slow] : by_line) all.push_back(slow);
  std::stable_sort(all.begin(), all.end(),
                   [&](const SlowAccess& a, const SlowAccess& b) { return waste(a) > waste(b); });
  return all;
}

std::string TraceCommand::with(const TraceResult& result, const std::string& flags) const {
  const std::optional<TracedCase>& traced = result.lab_case;
  const std::string data =
      traced ? fmt::format(" --case {} --seed {}", traced->number, traced->seed) : "";
  return command_text(fmt::format("{}{} {}{}", before, data, flags, after));
}

std::string TraceCommand::for_warp(const TraceResult& result, const WarpTrace& warp,
                                   const std::string& flags) const {
  const auto& block = warp.block.xyz;
  return with(
      result,
      fmt::format("--launch {} --block {} --warp {} {}", result.trace ? result.trace->launch : 1,
                  fmt::join(block.begin(), block.begin() + warp.block.dimensions, ","), warp.warp,
                  flags));
}

}  // namespace warplab
