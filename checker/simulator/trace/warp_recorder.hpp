// Turns what one warp does into steps.
//
// A step is one visit to one line by one set of lanes. A line such as `if (i < n) out[i] = 0;` is
// therefore two steps when only some lanes pass the test. But when fewer lanes run a part of a line
// that changes nothing that a trace shows, such as the second half of `a || b`, that is no step.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simulator/trace/optimized_requests.hpp"
#include "simulator/trace/shared_history.hpp"
#include "simulator/trace/step_search.hpp"
#include "simulator/trace/variable_store.hpp"

namespace warplab::sim {

// What all the recorders of one trace share.
struct TraceContext {
  const DebugTables& debug;
  ArrayCatalog& arrays;
  TraceTables& tables;
};

struct RecorderOptions {
  uint64_t block = 0;
  int warp = 0;
  // The steps to keep. With none, the recorder only counts them and serves the searches.
  int64_t first_step = 1;
  int64_t steps = 0;
  OptimizedRequests* optimized = nullptr;  // needed if steps are kept
  std::vector<StepSearch*> searches;
};

class WarpRecorder {
 public:
  WarpRecorder(const TraceContext& context, RecorderOptions options);

  // One for each Block object of the run. It ends the run once every recorder is done.
  static std::unique_ptr<Observer> make_observer(std::vector<WarpRecorder>& recorders);

  // Call it while the run's Launch still exists. It leaves `block` for the caller to fill in.
  WarpTrace finish(const std::optional<Fault>& fault);

 private:
  class Dispatcher;

  // A stretch of one line that one set of lanes runs. It becomes a step, or a part of the last one.
  struct Piece {
    Site site = 0;
    Mask active = 0;
    bool has_effect = false;
    bool barrier = false;
    std::set<OpenScope> scopes;
  };

  // Call it for every event. True if the event is the traced warp's, and must be recorded.
  bool notice(Warp& warp);
  void on_marker(Warp& warp, const Op& op);
  void on_line(Warp& warp, const Op& op, const Marker& marker);
  void on_barrier();
  void on_block_end();

  void close_piece();
  void keep(const Piece& piece, bool joins_last);
  std::string function_of(const Piece& piece) const;
  bool is_shown(int64_t step) const { return step >= options_.first_step && step <= last_shown_; }

  TraceContext context_;
  RecorderOptions options_;
  int64_t last_shown_;
  VariableStore variables_;
  StepAccesses accesses_;
  SharedHistory shared_;
  WarpTrace trace_;

  Warp* warp_ = nullptr;
  std::optional<Piece> open_;
  Piece last_;  // the last step
  int accesses_in_step_ = 0;
  Mask lanes_on_line_ = 0;     // all that have run the last step's line since they came to it
  std::set<uint64_t> passed_;  // the line's markers, to tell when a loop goes round within it
  bool has_gone_round_ = false;
  bool is_done_ = false;
  bool has_exited_ = false;
};

}  // namespace warplab::sim
