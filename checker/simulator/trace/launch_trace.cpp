// The warps run three times: in the optimized kernel for its requests, in the -G build to count the
// steps and find the interesting ones, and in the -G build again to keep the steps around those.
#include "simulator/trace/launch_trace.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "simulator/trace/warp_recorder.hpp"

namespace warplab::sim {
namespace {

class LaunchTracer {
 public:
  LaunchTracer(const Job& job, const TracedBuild& build, const Program& program,
               const TracePlan& plan, Trace& trace)
      : job_(job),
        program_(program),
        plan_(plan),
        trace_(trace),
        arrays_(trace, build, program),
        tables_(trace),
        context_{build.tables(), arrays_, tables_} {
    for (const WarpId& id : plan.warps) {
      blocks_.insert(id.block);
      options_.push_back({id.block, id.warp});
    }
  }

  void run(const TraceChoice& choice) {
    start_searches();
    const std::vector<WarpTrace> counted = record();
    for (const Search& search : searches_) {
      std::optional<TraceMark> mark = search.search.mark();
      if (mark) mark->warp = search.warp;
      search.result = mark;
    }
    std::deque<OptimizedRequests> optimized = run_optimized_kernel();
    for (size_t i = 0; i < options_.size(); ++i) {
      RecorderOptions& options = options_[i];
      options.steps = choice.steps;
      options.first_step = i == 0 && choice.first_step
                               ? *choice.first_step
                               : first_step_to_show(i, counted[i].total_steps, choice.steps);
      options.optimized = &optimized[i];
      options.searches.clear();
    }
    trace_.warps = record();
    for (size_t i = 0; i < counted.size(); ++i) {
      trace_.warps[i].block = job_.shape.grid.coordinates_of(plan_.warps[i].block);
      trace_.warps[i].total_steps = counted[i].total_steps;
      trace_.warps[i].end = counted[i].end;
    }
  }

 private:
  struct Search {
    StepSearch search;
    int warp;
    std::optional<TraceMark>& result;
  };

  void add_search(const WarpId& id, const StepSearch& search, std::optional<TraceMark>& result) {
    const auto found = std::find(plan_.warps.begin(), plan_.warps.end(), id);
    if (found == plan_.warps.end()) return;
    const auto warp = static_cast<int>(found - plan_.warps.begin());
    searches_.push_back({search, warp, result});
    options_[warp].searches.push_back(&searches_.back().search);
  }

  void start_searches() {
    for (const Finding& finding : plan_.findings) trace_.findings.push_back({finding});
    for (TracedFinding& traced : trace_.findings) {
      const auto search_for = [&](const std::optional<ThreadLocation>& side,
                                  std::optional<TraceMark>& result) {
        if (!side) return;
        const ThreadId thread = thread_of(*side, job_.shape);
        add_search(thread.warp, {traced.finding, *side, thread.lane}, result);
      };
      search_for(traced.finding.thread, traced.own);
      search_for(traced.finding.other, traced.other);
    }
    if (const std::optional<NearestStore>& store = plan_.wrong_store) {
      add_search({store->block, store->thread / kLanes}, {store->place, store->thread % kLanes},
                 trace_.wrong_store);
      trace_.wrong_store_is_only_near = store->distance > 0;
    }
  }

  // From the start if that shows the warp's first finding, and otherwise with that in the middle.
  int64_t first_step_to_show(size_t warp, int64_t total_steps, int64_t shown) const {
    const auto is_its = [&](const Search& search) {
      return search.warp == static_cast<int>(warp) && search.result;
    };
    const auto first = std::find_if(searches_.begin(), searches_.end(), is_its);
    const int64_t focus = first != searches_.end() ? first->result.value_or(TraceMark()).step : 1;
    return focus <= shown ? 1 : std::min(focus - shown / 2, total_steps - shown + 1);
  }

  std::deque<OptimizedRequests> run_optimized_kernel() const {
    constexpr uint64_t kOptimizedBudget = 50'000'000;
    std::deque<OptimizedRequests> optimized;
    for (const WarpId& id : plan_.warps) optimized.emplace_back(id.block, id.warp);
    run_trial(job_, {job_.program, blocks_, kOptimizedBudget, [&](Launch::Observers& observers) {
                       for (OptimizedRequests& requests : optimized)
                         observers.push_back(requests.make_observer());
                     }});
    return optimized;
  }

  std::vector<WarpTrace> record() {
    std::vector<WarpRecorder> recorders;
    recorders.reserve(options_.size());
    for (const RecorderOptions& options : options_) recorders.emplace_back(context_, options);
    Trial trial{program_, blocks_};
    trial.add_observers = [&](Launch::Observers& observers) {
      observers.push_back(WarpRecorder::make_observer(recorders));
    };
    const Run run = run_trial(job_, trial);
    if (run.fault && run.fault->cause == Fault::Unsupported)
      trace_.unsupported = run.fault->feature;
    std::vector<WarpTrace> traces;
    traces.reserve(recorders.size());
    for (WarpRecorder& recorder : recorders) traces.push_back(recorder.finish(run.fault));
    return traces;
  }

  const Job& job_;
  const Program& program_;
  const TracePlan& plan_;
  Trace& trace_;
  ArrayCatalog arrays_;
  TraceTables tables_;
  TraceContext context_;
  std::set<uint64_t> blocks_;
  std::vector<RecorderOptions> options_;  // one for each warp
  std::deque<Search> searches_;
};

}  // namespace

ThreadId thread_of(const ThreadLocation& location, const LaunchShape& shape) {
  const auto index_in = [](const Dim3& size, const Coordinates& at) {
    return linear_index(at.xyz, {size.x, size.y, size.z});
  };
  const auto thread = static_cast<int>(index_in(shape.block, location.thread));
  return {{index_in(shape.grid, location.block), thread / kLanes}, thread % kLanes};
}

void record_trace(const Job& job, const TracedBuild& build, const Program& program,
                  const TracePlan& plan, const TraceChoice& choice, Trace& trace) {
  LaunchTracer(job, build, program, plan, trace).run(choice);
}

}  // namespace warplab::sim
