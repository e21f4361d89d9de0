#include "model/findings/finding.hpp"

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
  return kind == earlier.kind && (file.empty() || (file == earlier.file && line == earlier.line));
}

}  // namespace warplab
