#include "analysis/device_profile.hpp"

#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

#define WARPLAB_FIELD(figure) std::pair{#figure, &DeviceProfile::figure},
constexpr std::array kFigures{WARPLAB_DEVICE_FIGURES(WARPLAB_FIELD)};
#undef WARPLAB_FIELD

}  // namespace

const DeviceProfile& h100_profile() {
  static const DeviceProfile& profile =
      *new DeviceProfile(parse_device_profile(  // outlives exit handlers
#include "h100.inc"
          , "h100.json"));
  return profile;
}

DeviceProfile parse_device_profile(const std::string& text, const std::string& origin) {
  Json json = Json::parse(text, nullptr, false);
  if (!json.is_object() || !json["format"].is_number_integer() || !json["name"].is_string()) {
    throw Error("{} is not a device profile. `lab calibrate` writes one", origin);
  }
  if (json["format"] > kFormat)
    throw Error("{} is from a later release of warplab. Update this one", origin);
  DeviceProfile device{json["name"]};
  for (const auto& [name, figure] : kFigures) {
    const double value = json[name].is_number() ? json[name].get<double>() : -1;
    const bool may_be_zero = figure == &DeviceProfile::reserved_shared_bytes;
    if (value < 0 || (value == 0 && !may_be_zero) || value > 2e9)
      throw Error("{}: \"{}\" must be a number above zero and below 2e9", origin, name);
    device.*figure = value;
  }
  return device;
}

std::string device_profile_json(const DeviceProfile& device) {
  Json json{{"format", kFormat}, {"name", device.name}};
  for (const auto& [name, figure] : kFigures) json[name] = device.*figure;
  return dump(json);
}

}  // namespace warplab
