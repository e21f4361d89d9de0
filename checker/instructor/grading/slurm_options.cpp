#include "instructor/grading/slurm_options.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Removes each "--flag=value" from the options, and returns the values. A rubric cannot give an
// option in any other form.
std::vector<std::string> take_flag_values(std::vector<std::string>& options,
                                          const std::string& flag) {
  std::vector<std::string> values;
  std::vector<std::string> rest;
  for (const std::string& option : options) {
    if (starts_with(option, flag + "=")) {
      values.push_back(option.substr(flag.size() + 1));
    } else {
      rest.push_back(option);
    }
  }
  options = std::move(rest);
  return values;
}

// "gpu:a100" for "gres/gpu:a100:2". Slurm accepts the prefixes "gres/" and "gres:".
std::string resource_kind(std::string_view entry) {
  if (starts_with(entry, "gres/") || starts_with(entry, "gres:")) entry.remove_prefix(5);
  const size_t last = entry.find_last_of(":=");
  const bool has_count =
      last != std::string::npos && entry.find_first_of("0123456789", last) == last + 1;
  return std::string(has_count ? entry.substr(0, last) : entry);
}

// "mps" and "shard" are parts of a GPU, and Slurm refuses a job that also asks for a whole one.
bool is_gpu_resource(const std::string& entry) {
  const std::string kind = resource_kind(entry);
  const std::string name = kind.substr(0, kind.find(':'));
  return name == "gpu" || name == "mps" || name == "shard";
}

// Of two entries for the same resource, the later one wins.
std::vector<std::string> merged_resources(const std::vector<std::string>& lists) {
  std::vector<std::string> merged;
  for (const std::string& entry : split(join(lists, ","), ',')) {
    const auto is_replaced = [&](const std::string& earlier) {
      return lower_case(entry) == "none" || resource_kind(earlier) == resource_kind(entry);
    };
    merged.erase(std::remove_if(merged.begin(), merged.end(), is_replaced), merged.end());
    if (!entry.empty() && lower_case(entry) != "none") merged.push_back(entry);
  }
  return merged;
}

// Each request for GPUs, such as "gpu:2", "a100:1" or "1". Options such as --mem-per-gpu,
// --gpu-bind and --gres-flags describe GPUs, but do not ask for any.
std::vector<std::string> gpu_requests(std::vector<std::string> options,
                                      std::vector<std::string> resources) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kGpuFlags{
      {{"--gpus", "SBATCH_GPUS"},
       {"--gpus-per-node", "SBATCH_GPUS_PER_NODE"},
       {"--gpus-per-socket", "SBATCH_GPUS_PER_SOCKET"},
       {"--gpus-per-task", "SBATCH_GPUS_PER_TASK"}}};
  std::vector<std::string> requests;
  for (const auto& [flag, variable] : kGpuFlags) {
    const std::vector<std::string> values = take_flag_values(options, flag);
    const std::string value = values.empty() ? environment(variable) : values.back();
    if (!value.empty()) requests.push_back(value);
  }
  const std::vector<std::string> per_task = take_flag_values(options, "--tres-per-task");
  for (const std::string& entry :
       split(per_task.empty() ? environment("SBATCH_TRES_PER_TASK") : per_task.back(), ','))
    resources.push_back(entry);
  std::copy_if(resources.begin(), resources.end(), std::back_inserter(requests), is_gpu_resource);
  // With a number of tasks, Slurm works out the number of GPUs from this option.
  const bool has_tasks = !take_flag_values(options, "--ntasks").empty();
  if (has_tasks && !take_flag_values(options, "--ntasks-per-gpu").empty())
    requests.emplace_back("1");
  return requests;
}

bool asks_for_zero(const std::string& request) {
  return request.substr(request.find_last_of(":=") + 1) == "0";
}

}  // namespace

std::vector<std::string> with_resources(const std::vector<std::string>& options, bool needs_gpu) {
  std::vector<std::string> result = options;
  std::vector<std::string> lists = take_flag_values(result, "--gres");
  const bool has_list = !lists.empty();
  // A --gres on the command line would replace this variable's list.
  if (!has_list) lists.push_back(environment("SBATCH_GRES"));
  std::vector<std::string> resources = merged_resources(lists);
  if (needs_gpu) {
    const std::vector<std::string> requests = gpu_requests(result, resources);
    if (requests.empty()) {
      resources.emplace_back("gpu:1");
    } else if (std::all_of(requests.begin(), requests.end(), asks_for_zero)) {
      throw Error("measured speed needs a GPU, but the rubric's slurm.options ask for 0 GPUs");
    }
  }
  if (has_list || !resources.empty())
    result.push_back("--gres=" + (resources.empty() ? "none" : join(resources, ",")));
  return result;
}

}  // namespace warplab
