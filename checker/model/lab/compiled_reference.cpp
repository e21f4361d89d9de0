#include "model/lab/compiled_reference.hpp"

#include <fmt/format.h>

#include "build_config.hpp"

namespace warplab {

fs::path reference_samples(const Lab& lab) { return solution_folder(lab) / "reference.counters"; }

fs::path reference_object(const Lab& lab) {
  return solution_folder(lab) /
         fmt::format("reference.cuda{}-{}.bin", config::kCudaMajor, config::kProcessor);
}

bool is_withheld(const Lab& lab, const fs::path& file) {
  return file == reference_file(lab) && !fs::exists(file) && fs::exists(reference_samples(lab));
}

}  // namespace warplab
