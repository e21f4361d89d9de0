// A student's kernel, run on their own picture.
#pragma once

#include "judge/compile/source.hpp"
#include "judge/results/result.hpp"

namespace warplab {

struct Filtered {
  CheckResult result;          // judged as any case is
  std::optional<Photo> photo;  // there even if the output is wrong, unless the kernel died
};

Filtered filter_photo(const Lab& lab, const Source& source, const Photo& photo, bool on_gpu);

}  // namespace warplab
