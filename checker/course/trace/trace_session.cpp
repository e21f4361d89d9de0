#include "course/trace/trace_session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

void require_launch(int chosen, const TraceResult& result) {
  const size_t count = result.launches.size();
  // With no launch at all, the findings say why.
  if (count == 0 || static_cast<size_t>(chosen) <= count) return;
  throw Error("--launch {}: there is no such launch. {} makes {}", chosen,
              result.lab_case ? fmt::format("Case {}", result.lab_case->number) : "The program",
              count == 1 ? "only one" : fmt::format("launches 1 to {}", count));
}

void require_warp(const TraceChoice& choice, const Trace& trace) {
  const std::string launch = fmt::format("launch {} ({})", trace.launch, trace.kernel);
  if (trace.failure == Trace::Failure::NoSuchBlock) {
    const auto [x, y, z] = trace.grid;
    const std::array<uint32_t, 3> block = choice.block.value_or(trace.grid);
    throw Error(
        "--block {},{},{}: there is no such block. The grid of {} is {}×{}×{} blocks, so the last "
        "block is {},{},{}",
        block[0], block[1], block[2], launch, x, y, z, x - 1, y - 1, z - 1);
  }
  if (trace.failure == Trace::Failure::NoSuchWarp) {
    throw Error("--warp {}: there is no such warp. A block of {} has {}, so the last warp is {}",
                choice.warp.value_or(0), launch, counted(trace.threads_per_block(), "thread"),
                (trace.threads_per_block() - 1) / kWarpSize);
  }
  if (trace.failure == Trace::Failure::NoDebugBuild) {
    throw Error("cannot trace {}, because it could not be built with nvcc -G, which a trace needs",
                trace.kernel);
  }
  const int64_t steps = trace.warps.at(0).total_steps;
  if (choice.first_step && *choice.first_step > steps)
    throw Error("--from {}: the trace has only {}", *choice.first_step, counted(steps, "step"));
}

// The first run's findings are the ones that `check` and `run` report, so those are kept where the
// trace has the same. Those from other launches follow, with no steps.
void merge_findings(const std::vector<Finding>& first_run, Trace& trace) {
  for (const Finding& finding : first_run) {
    const auto is_it = [&](const TracedFinding& traced) { return traced.finding.repeats(finding); };
    const auto same = std::find_if(trace.findings.begin(), trace.findings.end(), is_it);
    if (same == trace.findings.end()) {
      const bool is_wrong_output = finding.kind == FindingKind::WrongOutput;
      trace.findings.push_back({finding, is_wrong_output ? trace.wrong_store : std::nullopt});
    } else if (finding.thread && same->finding.thread &&
               finding.thread->block.xyz == same->finding.thread->block.xyz &&
               finding.thread->thread.xyz == same->finding.thread->thread.xyz) {
      same->finding = finding;
    }
  }
}

}  // namespace

const Finding* finding_to_trace(const std::vector<Finding>& findings) {
  const Finding* in_a_kernel = nullptr;
  for (const Finding& finding : findings) {
    if (finding.thread) return &finding;
    if (in_a_kernel == nullptr && !finding.kernel.empty()) in_a_kernel = &finding;
  }
  return in_a_kernel;
}

TraceSession::TraceSession(const TraceRequest& request) : choice_(request.choice) {
  files_.write_request(request);
}

void TraceSession::collect(TraceResult& result) const {
  result.launches = files_.read_launches();
  result.trace = files_.read_trace();
  if (!result.trace) return require_launch(choice_.launch.value_or(1), result);
  require_warp(choice_, *result.trace);
  merge_findings(std::exchange(result.findings, {}), *result.trace);
  for (const TracedFinding& traced : result.trace->findings) result.add(traced.finding);
}

}  // namespace warplab
