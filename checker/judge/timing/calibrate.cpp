#include "judge/timing/calibrate.hpp"

#include <algorithm>

#include "judge/execution/gpu.hpp"
#include "judge/timing/gpu_tools.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {

DeviceProfile calibrate() {
  require_gpu("calibrate");
  const ProcessResult probe = run_to_end({{build_probe()}}, 300);
  if (!probe.succeeded())
    throw Error(
        "the GPU could not be measured. Check that it has 1 GB of free memory. The measuring "
        "program said: {}",
        probe.output);
  Json json{{"format", 1}};
  for (const std::string& line : split(probe.output, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() == 2)
      json[fields[0]] =
          fields[0] == "name" ? Json(fields[1]) : Json::parse(fields[1], nullptr, false);
  }
  return parse_device_profile(dump(json), "the measurement (is something else using the GPU?)");
}

fs::path usual_profile_file(const DeviceProfile& device) {
  std::string name = device.name;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return state_folder() / "profiles" / (name + ".json");
}

DeviceProfile load_device_profile(const std::string& path) {
  if (path.empty()) return h100_profile();
  if (!fs::is_regular_file(path)) throw Error("--profile {}: there is no such file", path);
  return parse_device_profile(read_file(path), path);
}

}  // namespace warplab
