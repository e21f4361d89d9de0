#include "simulator/trace/step_search.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// The two builds can give an access to different lines, so the right byte counts for more.
constexpr int kRightLine = 1;
constexpr int kRightByte = 2;

}  // namespace

void StepSearch::before_step(Launch& launch) {
  const bool has_array = memory_ && memory_->array.kind != ArrayName::Kind::Local;
  if (is_settled_ || finding_ == nullptr || fit_ < kRightLine + (has_array ? kRightByte : 0))
    return;
  const auto is_at_its_line = [&](const ThreadAtSite& thread) {
    return launch.program().sites[thread.site].line == finding_->line;
  };
  const auto is_it = [&](const LaunchFinding& made) {
    return made.kind == finding_->kind &&
           (is_at_its_line(made.thread) || (made.other && is_at_its_line(*made.other)));
  };
  const std::vector<LaunchFinding>& made = launch.findings().so_far();
  // The start of an endless loop shows more than its millionth iteration.
  is_settled_ =
      finding_->kind == FindingKind::NoProgress || std::any_of(made.begin(), made.end(), is_it);
}

bool StepSearch::touches_the_byte(const SeenAccess& seen) const {
  const WarpRequest& request = seen.access.request;
  if (!memory_ || seen.region == nullptr || !has_lane(request.lanes, lane_)) return false;
  const bool reads =
      seen.access.kind == TraceAccess::Kind::Load || seen.access.kind == TraceAccess::Kind::Fetch;
  if (reads_ && reads != *reads_) return false;
  const int64_t within = memory_->offset - request.offsets[lane_];
  return within >= 0 && within < request.bytes && seen.region->array_name() == memory_->array;
}

void StepSearch::after_step(int64_t number, const SourceLine& line, Mask active,
                            const std::vector<SeenAccess>& accesses, int earlier_accesses) {
  if (is_settled_) return;
  const auto touches = [&](const SeenAccess& seen) { return touches_the_byte(seen); };
  const auto access = std::find_if(accesses.begin(), accesses.end(), touches);
  const int fit = (line == line_ && has_lane(active, lane_) ? kRightLine : 0) +
                  (access != accesses.end() ? kRightByte : 0);
  if (fit == 0 || fit < fit_) return;
  fit_ = fit;
  mark_ = {0, number, lane_};
  if (access != accesses.end())
    mark_->access = earlier_accesses + static_cast<int>(access - accesses.begin());
}

}  // namespace warplab::sim
