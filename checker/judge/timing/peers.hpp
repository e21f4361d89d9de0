// Libraries that do a lab's job, from solutions/LAB/peers/. NPP and the Python ones are timed and
// not checked, since they treat borders and rounding in their own ways. Whatever is left out is
// explained in `notes`.
#pragma once

#include <optional>

#include "judge/timing/bench.hpp"
#include "judge/timing/rounds.hpp"
#include "support/files.hpp"

namespace warplab {

std::vector<Baseline> build_peers(const Lab& lab, std::vector<Note>& notes);

std::vector<NamedTime> time_python_peers(const Lab& lab, const Case& spec,
                                         std::vector<Note>& notes);

}  // namespace warplab
