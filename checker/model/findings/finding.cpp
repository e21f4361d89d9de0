#include "model/findings/finding.hpp"
#include <utility>

namespace warplab {

const char* name_of(FindingKind kind) {
  constexpr std::array kNames{"out-of-bounds",      "misaligned",  "race",        "uninitialized",
                              "barrier-divergence", "warp-mask",   "no-progress", "api-error",
                              "invalid-launch",     "wrong-output"};
  return kNames.at(static_cast<size_t>(kind));
}

const char* name_of(ErrorPattern::Kind kind) {
  constexpr std::array kNames{"never written",  "NaN",         "wrapped past 255", "rounding",
                              "shifted by one", "border only", "tile seams"};
  return kNames.at(static_cast<size_t>(kind));
}

const ThreadLocation* Finding::other_line() const {
  const bool elsewhere = other && other->line != 0 && (other->line != line || other->file != file);
  return elsewhere ? &*other : nullptr;
}

bool Finding::repeats(const Finding& earlier) const {
  if (kind != earlier.kind) return false;
  if (file.empty() || (file == earlier.file && line == earlier.line)) return true;
  // Either side of a race may be the one that runs second.
  const auto is_other_side = [](const Finding& one, const Finding& race) {
    return race.other && race.other->file == one.file && race.other->line == one.line;
  };
  return std::holds_alternative<finding::Race>(details) && is_other_side(*this, earlier) &&
         is_other_side(earlier, *this);
}

void Finding::keep_the_worse(const Finding& repeat) {
  const auto* own = std::get_if<finding::Race>(&details);
  const auto* theirs = std::get_if<finding::Race>(&repeat.details);
  if (own == nullptr || theirs == nullptr) return;
  // A barrier between two lines does not fix a race within one of them.
  const auto rank = [](const finding::Race& race) {
    return std::pair(race.between, race.reason != finding::Race::Reason::Unordered);
  };
  if (rank(*theirs) <= rank(*own)) return;
  const uint64_t total = count;
  *this = repeat;
  count = total;
}

}  // namespace warplab
