// The instructor's rubric, roster and adjustments. A rerun remembers each until another is given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/store.hpp"
#include "model/grading/notice.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

// As on the command line, so any of them may be empty.
struct GivenInputs {
  fs::path rubric;
  fs::path roster;
  std::string column;
  fs::path adjustments;
  std::optional<uint64_t> seed;
  std::vector<std::string> past;
};

// The folder's plan, or a new one, with the given inputs in place of its own. Its submissions and
// its scoring are still the earlier run's. Nothing is saved.
Plan plan_with_inputs(const Lab& lab, const GivenInputs& given, const Store& store,
                      Notices& notices);

// The plan's rubric, with the seed of --seed in it.
Rubric rubric_of(const Plan& plan);

}  // namespace warplab
