// Finds the step in which a thread did what a finding says, or stored a wrong output.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "simulator/trace/step_accesses.hpp"

namespace warplab::sim {

class StepSearch {
 public:
  // `side` is the finding's own thread, or its other one.
  StepSearch(const Finding& finding, const ThreadLocation& side, int lane)
      : finding_(&finding), line_{side.file, side.line}, memory_(finding.memory), lane_(lane) {
    if (const auto* race = std::get_if<finding::Race>(&finding.details))
      reads_ = (finding.thread && &side == &*finding.thread ? race->type : race->other_type) ==
               AccessType::Read;
  }
  // For that lane's last store to that byte.
  StepSearch(const ArrayOffset& stored, int lane) : memory_(stored), lane_(lane), reads_(false) {}

  // In a loop, many steps fit. The right one is the last before the simulator made the finding.
  void before_step(Launch& launch);
  // A step can end in several pieces. `earlier_accesses` counts those of its earlier pieces.
  void after_step(int64_t number, const SourceLine& line, Mask active,
                  const std::vector<SeenAccess>& accesses, int earlier_accesses);

  // Nothing if no step fits. Its `warp` is left for the caller to fill in.
  const std::optional<TraceMark>& mark() const { return mark_; }

 private:
  bool touches_the_byte(const SeenAccess& seen) const;

  const Finding* finding_ = nullptr;
  SourceLine line_;
  std::optional<ArrayOffset> memory_;
  int lane_;
  std::optional<bool> reads_;  // if it is known whether the access is a read

  std::optional<TraceMark> mark_;
  int fit_ = 0;
  bool is_settled_ = false;
};

}  // namespace warplab::sim
