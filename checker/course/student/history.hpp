// What a check remembers of earlier checks: the seed that failed, and the figures to compare with.
// It is kept in .warplab/history.json.
//
// These functions throw Error, and leave the file alone, if it is damaged or from a later release.
#pragma once

#include <cstdint>
#include <optional>

#include "judge/results/result.hpp"
#include "support/files.hpp"

namespace warplab {

// The seed on which this file last failed, or else the seed of the lab's last check if that failed.
std::optional<uint64_t> kept_seed(const Lab& lab, const fs::path& file);

// Keeps the seed of a check that failed, and lets it go once all the cases pass with it.
void remember_seed(const Lab& lab, const CheckResult& result);

// Makes this the lab's previous check, and returns how it differs from the one before. A check of
// one case, or of a file that does not compile, is passed over.
std::optional<SincePreviousCheck> compare_with_previous(const Lab& lab, const CheckResult& result);

}  // namespace warplab
