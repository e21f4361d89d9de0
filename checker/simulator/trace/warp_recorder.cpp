#include "simulator/trace/warp_recorder.hpp"

#include <algorithm>
#include <utility>

#include "model/trace/trace_request.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMostAccessesPerStep = 64;
// The variables of these first steps are read even if they are not kept, since their pointers give
// the arrays their types.
constexpr int64_t kStepsThatGiveTypes = 200;
// After the steps that are kept, the block runs on this far, to see its later stores to the tile.
constexpr int64_t kStepsAfterTheShown = 20'000;

}  // namespace

class WarpRecorder::Dispatcher : public Observer {
 public:
  explicit Dispatcher(std::vector<WarpRecorder>& recorders) : recorders_(recorders) {}

  void on_marker(Warp& warp, const Op& marker) override {
    block_ = warp.block().index();
    for_its_recorder(warp, [&](WarpRecorder& recorder) { recorder.on_marker(warp, marker); });
    stop_if_all_are_done();
  }
  void on_access(Warp& warp, const Access& access) override {
    on_constant_read(warp, access);
    if (access.region.kind != Region::Kind::Shared || access.request.type == AccessType::Read)
      return;
    for_recorders_of_block([&](WarpRecorder& recorder) {
      if (recorder.options_.steps > 0) recorder.shared_.add_store(warp, access);
    });
  }
  void on_constant_read(Warp& warp, const Access& access) override {
    for_its_recorder(warp, [&](WarpRecorder& recorder) { recorder.accesses_.add(access); });
  }
  void on_stray(Warp& warp, const Request& request, Mask lanes, const Region* near) override {
    for_its_recorder(
        warp, [&](WarpRecorder& recorder) { recorder.accesses_.add_stray(request, lanes, near); });
  }
  void on_fetch(Warp& warp, const Fetch& fetch, Region& memory) override {
    for_its_recorder(warp, [&](WarpRecorder& recorder) {
      recorder.accesses_.add_fetch(fetch, memory, warp.block().launch().device());
    });
  }
  // A store to local memory is one to a struct or an array among the variables.
  void on_request(Warp& warp, const Request& request) override {
    for_its_recorder(warp, [&](WarpRecorder& recorder) {
      if (request.type == AccessType::Write && recorder.open_) recorder.open_->has_effect = true;
    });
  }
  void on_block_start() override { block_.reset(); }
  void on_block_barrier() override {
    for_recorders_of_block([](WarpRecorder& recorder) { recorder.on_barrier(); });
  }
  void on_block_end() override {
    for_recorders_of_block([](WarpRecorder& recorder) { recorder.on_block_end(); });
    stop_if_all_are_done();
  }

 private:
  template <class Work>
  void for_recorders_of_block(Work work) {
    for (WarpRecorder& recorder : recorders_) {
      if (!recorder.is_done_ && recorder.options_.block == block_) work(recorder);
    }
  }
  template <class Work>
  void for_its_recorder(Warp& warp, Work work) {
    for_recorders_of_block([&](WarpRecorder& recorder) {
      if (recorder.notice(warp)) work(recorder);
    });
  }
  void stop_if_all_are_done() const {
    const auto is_done = [](const WarpRecorder& recorder) { return recorder.is_done_; };
    if (std::all_of(recorders_.begin(), recorders_.end(), is_done)) throw Fault{Fault::OverBudget};
  }

  std::vector<WarpRecorder>& recorders_;
  std::optional<uint64_t> block_;
};

std::unique_ptr<Observer> WarpRecorder::make_observer(std::vector<WarpRecorder>& recorders) {
  return std::make_unique<Dispatcher>(recorders);
}

WarpRecorder::WarpRecorder(const TraceContext& context, RecorderOptions options)
    : context_(context),
      options_(std::move(options)),
      last_shown_(options_.first_step + options_.steps - 1),
      variables_(context.debug),
      accesses_(context.arrays),
      shared_(context.arrays, context.tables) {
  trace_.warp = options_.warp;
  trace_.first_step = options_.first_step;
}

bool WarpRecorder::notice(Warp& warp) {
  if (warp.index() == options_.warp) {
    warp_ = &warp;
    return true;
  }
  // What the other warps do from now on comes after the last step.
  if (warp_ != nullptr && warp_->alive() == 0) close_piece();
  return false;
}

void WarpRecorder::on_marker(Warp& warp, const Op& op) {
  const Marker& marker = context_.debug.markers[op.mode];
  if (marker.kind == Marker::Kind::Line) on_line(warp, op, marker);
  if (variables_.apply(warp, op, marker) && open_) open_->has_effect = true;
}

void WarpRecorder::on_line(Warp& warp, const Op& op, const Marker& marker) {
  const bool is_same_line = open_ && open_->site == op.site;
  // In a loop on one line, a step begins with `++i`, so that it shows the `i` that the body used.
  const bool body_has_run = is_same_line && (open_->has_effect || !accesses_.all().empty());
  const bool goes_round =
      (is_same_line && passed_.count(op.mode) > 0) || (marker.is_loop_increment && body_has_run);
  if (!is_same_line || goes_round || open_->active != warp.active()) {
    close_piece();
    if (!is_same_line || goes_round) passed_.clear();
    has_gone_round_ |= goes_round;
    open_ = Piece{op.site, warp.active()};
    for (StepSearch* search : options_.searches) search->before_step(warp.block().launch());
  }
  passed_.insert(op.mode);
  open_->scopes.insert({marker.subject, warp.frame_base()});
}

// The step ends here, so that it shows the tile as the barrier leaves it.
void WarpRecorder::on_barrier() {
  if (!open_ || warp_->alive() == 0) return close_piece();
  const Piece rest_of_line{open_->site, open_->active, false, false, open_->scopes};
  open_->barrier = true;
  close_piece();
  open_ = rest_of_line;
}

void WarpRecorder::on_block_end() {
  close_piece();
  // Now, since the next block will use the same shared memory.
  shared_.end_step(trace_.total_steps + 1, SharedHistory::Part::After);
  is_done_ = has_exited_ = trace_.has_all_later_stores = true;
}

void WarpRecorder::close_piece() {
  if (!open_) return;
  Piece piece = std::move(*open_);
  open_.reset();
  const bool stays_on_line = trace_.total_steps > 0 && piece.site == last_.site;
  const bool has_effect = piece.has_effect || piece.barrier || !accesses_.all().empty();
  if (stays_on_line && !has_effect && (piece.active & ~lanes_on_line_) == 0) return;

  const bool joins_last =
      stays_on_line && piece.active == last_.active && !last_.barrier && !has_gone_round_;
  if (joins_last) piece.scopes.insert(last_.scopes.begin(), last_.scopes.end());
  const int64_t step = joins_last ? trace_.total_steps : ++trace_.total_steps;
  lanes_on_line_ = piece.active | (stays_on_line ? lanes_on_line_ : 0);
  has_gone_round_ = false;
  if (!joins_last) accesses_in_step_ = 0;

  const SourceLine& line = warp_->block().program().sites[piece.site];
  for (StepSearch* search : options_.searches)
    search->after_step(step, line, piece.active, accesses_.all(), accesses_in_step_);
  accesses_in_step_ += static_cast<int>(accesses_.all().size());
  for (SeenAccess& seen : accesses_.all()) {
    const TraceArray::Space space = context_.arrays[seen.access.array].space;
    if (step <= last_shown_ && seen.access.kind != TraceAccess::Kind::Fetch &&
        (space == TraceArray::Space::Global || space == TraceArray::Space::Shared))
      options_.optimized->compare(seen.access, *seen.region, line.line);
  }
  if (is_shown(step)) {
    keep(piece, joins_last);
  } else if (step <= kStepsThatGiveTypes) {
    variables_.read(*warp_, piece.scopes, line.line, context_.arrays);
  }
  accesses_.all().clear();
  last_ = std::move(piece);

  using Part = SharedHistory::Part;
  shared_.end_step(
      step, step > last_shown_ ? Part::After : (is_shown(step) ? Part::Shown : Part::Before));
  if (shared_.is_full()) last_shown_ = std::min(last_shown_, step);
  is_done_ =
      step >= kLongestTrace || (options_.steps > 0 && step >= last_shown_ + kStepsAfterTheShown);
}

std::string WarpRecorder::function_of(const Piece& piece) const {
  const std::vector<DebugScope>& scopes = context_.debug.scopes;
  for (int scope = piece.scopes.begin()->scope; scope >= 0; scope = scopes[scope].parent) {
    if (!scopes[scope].function.empty()) return scopes[scope].function;
  }
  return warp_->block().program().name;
}

void WarpRecorder::keep(const Piece& piece, bool joins_last) {
  TraceTables& tables = context_.tables;
  const SourceLine& line = warp_->block().program().sites[piece.site];
  if (!joins_last)
    trace_.steps.push_back({tables.line(line), tables.name(function_of(piece)), piece.active});
  TraceStep& step = trace_.steps.back();
  step.barrier = piece.barrier;
  step.variables.clear();
  for (const auto& [name, values] :
       variables_.read(*warp_, piece.scopes, line.line, context_.arrays))
    step.variables.push_back({tables.name(name), tables.row(values)});
  for (const SeenAccess& seen : accesses_.all()) {
    if (step.accesses.size() < kMostAccessesPerStep) {
      step.accesses.push_back(accesses_.finish(seen, warp_->block(), tables));
    } else {
      ++step.accesses_left_out;
    }
  }
}

WarpTrace WarpRecorder::finish(const std::optional<Fault>& fault) {
  using End = WarpTrace::End;
  if (!is_done_) {
    close_piece();
    has_exited_ = warp_ != nullptr && warp_->alive() == 0;
    shared_.end_step(trace_.total_steps + 1, SharedHistory::Part::After);
  }
  if (!has_exited_) {
    trace_.end = End::TooLong;
    if (fault && fault->cause != Fault::OverBudget)
      trace_.end = fault->cause == Fault::Endless ? End::Endless : End::Faulted;
  }
  trace_.shared_stores = shared_.finish();
  return std::move(trace_);
}

}  // namespace warplab::sim
