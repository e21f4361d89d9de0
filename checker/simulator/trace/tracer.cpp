// The way into this folder: it looks at each launch, and chooses the launch and the warp to trace.
//
// This folder is linked only into a second copy of the simulator, which `lab trace` uses. The usual
// simulator is therefore no slower to run or to build.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "model/protocol/simulator_environment.hpp"
#include "model/trace/trace_files.hpp"
#include "simulator/runtime/execution.hpp"
#include "simulator/trace/launch_trace.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

bool is_inside(const std::array<uint32_t, 3>& at, const std::array<uint32_t, 3>& size) {
  return at[0] < size[0] && at[1] < size[1] && at[2] < size[2];
}

std::vector<WarpId> warps_of(const Finding& finding, const LaunchShape& shape) {
  std::vector<WarpId> warps;
  for (const std::optional<ThreadLocation>& side : {finding.thread, finding.other}) {
    if (side) warps.push_back(thread_of(*side, shape).warp);
  }
  return warps;
}

// Adds what only the -G build shows. A kind that is known already is replaced only to have an
// example of it in the block that is traced.
void add_debug_findings(const std::vector<Finding>& added, uint64_t block, const LaunchShape& shape,
                        std::vector<Finding>& findings) {
  const auto is_in_block = [&](const Finding& finding) {
    return finding.thread && thread_of(*finding.thread, shape).warp.block == block;
  };
  const std::vector<Finding> known = findings;
  for (const Finding& finding : added) {
    if (finding.kind == FindingKind::NoProgress) continue;  // that build is given less time
    const auto is_of_its_kind = [&](const Finding& other) { return other.kind == finding.kind; };
    if (std::none_of(known.begin(), known.end(), is_of_its_kind)) findings.push_back(finding);
    for (Finding& other : findings) {
      if (finding.repeats(other) && is_in_block(finding) && !is_in_block(other)) other = finding;
    }
  }
}

class Tracer {
 public:
  void before_launch(Context& context, const Kernel& kernel, const Job& job) {
    files_.add_launch(job.program.name);
    ++launch_;
    const std::optional<int> chosen = request_.choice.launch;
    if (is_done_ || (chosen && *chosen != launch_)) return;
    const bool may_have_finding = request_.finding && request_.finding->kernel == job.program.name;
    // The first launch is traced in any case, since what is sought may never come.
    const bool must_trace = chosen || launch_ == 1;
    if (!must_trace && !may_have_finding && !request_.wrong_output) return;

    const LaunchShape& shape = job.shape;
    Trace trace{job.program.name,
                launch_,
                {shape.grid.x, shape.grid.y, shape.grid.z},
                {shape.block.x, shape.block.y, shape.block.z}};
    trace.failure = failure_of(trace, kernel);
    if (!build_) build_.emplace(context.modules.debug_library());
    const Program* program =
        kernel.debug_program ? &build_->program(*kernel.image->debug_module, kernel.name) : nullptr;
    const TracePlan plan = make_plan(job, program, trace);
    const bool has_finding = may_have_finding && shows_the_finding(plan);
    const bool has_store = plan.wrong_store && plan.wrong_store->distance <= nearest_store_;
    if (!must_trace && !has_finding && !has_store) return;
    if (has_store) nearest_store_ = plan.wrong_store->distance;

    if (trace.failure == Trace::Failure::None)
      record_trace(job, *build_, *program, plan, request_.choice, trace);
    files_.write_trace(trace);
    is_done_ = chosen || has_finding || (!request_.finding && !request_.wrong_output);
    if (is_done_ && !request_.runs_to_the_end) _exit(0);
  }

 private:
  Trace::Failure failure_of(const Trace& trace, const Kernel& kernel) const {
    const TraceChoice& choice = request_.choice;
    if (choice.block && !is_inside(*choice.block, trace.grid)) return Trace::Failure::NoSuchBlock;
    if (choice.warp.value_or(0) > (trace.threads_per_block() - 1) / kLanes)
      return Trace::Failure::NoSuchWarp;
    return kernel.debug_program ? Trace::Failure::None : Trace::Failure::NoDebugBuild;
  }

  bool shows_the_finding(const TracePlan& plan) const {
    const auto is_it = [&](const Finding& finding) {
      return request_.finding && finding.kind == request_.finding->kind;
    };
    // A race between streams has no thread, and any launch of its kernel will do.
    return (request_.finding && !request_.finding->thread) ||
           std::any_of(plan.findings.begin(), plan.findings.end(), is_it);
  }

  // Those in which the earlier run made its finding, if this launch could be the same one.
  std::set<uint64_t> blocks_of_the_finding(const Trace& trace) const {
    const std::optional<Finding>& sought = request_.finding;
    if (!sought || sought->kernel != trace.kernel) return {};
    std::set<uint64_t> blocks;
    for (const std::optional<ThreadLocation>& side : {sought->thread, sought->other}) {
      if (side && is_inside(side->block.xyz, trace.grid))
        blocks.insert(linear_index(side->block.xyz, trace.grid));
    }
    return blocks;
  }

  void find_findings(const Job& job, const Program* program, const Trace& trace,
                     std::optional<uint64_t> block, TracePlan& plan) const {
    constexpr uint64_t kDebugBudget = 20'000'000;
    const std::optional<Finding>& sought = request_.finding;
    std::set<uint64_t> blocks = blocks_of_the_finding(trace);
    if (!request_.found_nothing && !request_.wrong_output)
      plan.findings = findings_of(run_trial(job, {job.program, blocks}), sought);
    for (const Finding& finding : plan.findings) {
      if (!block && finding.thread) block = thread_of(*finding.thread, job.shape).warp.block;
    }
    if (block || blocks.empty()) blocks.insert(block.value_or(0));
    if (program != nullptr) {
      add_debug_findings(findings_of(run_trial(job, {*program, blocks, kDebugBudget}), sought),
                         block.value_or(*blocks.rbegin()), job.shape, plan.findings);
    }
    std::stable_partition(plan.findings.begin(), plan.findings.end(), [&](const Finding& finding) {
      return sought && finding.repeats(*sought);
    });
  }

  TracePlan make_plan(const Job& job, const Program* program, const Trace& trace) const {
    const TraceChoice& choice = request_.choice;
    std::optional<uint64_t> block;
    if (choice.block && is_inside(*choice.block, trace.grid))
      block = linear_index(*choice.block, trace.grid);
    TracePlan plan;
    std::vector<std::pair<WarpId, const Finding*>> candidates;
    if (request_.wrong_output) plan.wrong_store = find_nearest_store(job, *request_.wrong_output);
    if (plan.wrong_store) {
      candidates.push_back({{plan.wrong_store->block, plan.wrong_store->thread / kLanes}, nullptr});
    } else {
      find_findings(job, program, trace, block, plan);
    }
    for (const Finding& finding : plan.findings) {
      for (const WarpId& warp : warps_of(finding, job.shape))
        candidates.emplace_back(warp, &finding);
    }

    if (!block && !candidates.empty()) block = candidates[0].first.block;
    const auto fits_the_choice = [&](const auto& candidate) {
      return candidate.first.block == block &&
             candidate.first.warp == choice.warp.value_or(candidate.first.warp);
    };
    const auto best = std::find_if(candidates.begin(), candidates.end(), fits_the_choice);
    if (best == candidates.end()) {
      plan.warps = {{block.value_or(0), choice.warp.value_or(0)}};
      return plan;
    }
    plan.warps = {best->first};
    if (best->second == nullptr) return plan;
    for (const WarpId& side : warps_of(*best->second, job.shape)) {
      if (!(side == best->first)) plan.warps.push_back(side);
    }
    return plan;
  }

  TraceFiles files_{environment(kTraceFolderVariable)};
  TraceRequest request_ = files_.read_request();
  std::optional<TracedBuild> build_;
  int launch_ = 0;
  int64_t nearest_store_ = std::numeric_limits<int64_t>::max();
  bool is_done_ = false;
};

void trace_if_chosen(Context& context, const Kernel& kernel, const Job& job) {
  static Tracer& tracer = *new Tracer;  // never destroyed, since a destructor may launch a kernel
  tracer.before_launch(context, kernel, job);
}

[[gnu::constructor]] void install_tracer() { g_before_launch = trace_if_chosen; }

}  // namespace
}  // namespace warplab::sim
