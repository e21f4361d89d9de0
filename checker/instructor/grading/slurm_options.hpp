// Adds the request for a GPU to the options that the rubric gives for sbatch.
#pragma once

#include <string>
#include <vector>

namespace warplab {

// The same options, with every --gres merged into one list, since sbatch keeps only the last. If
// `needs_gpu`, and neither they nor sbatch's environment variables ask for a GPU, that list gets
// "gpu:1". Throws Error if a GPU is needed and they ask for zero.
std::vector<std::string> with_resources(const std::vector<std::string>& options, bool needs_gpu);

}  // namespace warplab
