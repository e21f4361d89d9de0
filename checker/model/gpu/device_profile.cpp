#include "model/gpu/device_profile.hpp"

#include <array>

#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {
namespace {

constexpr int kProfileFormat = 1;

#define WARPLAB_FIELD(limit) std::pair{#limit, &DeviceSpec::limit},
constexpr std::array kMeasuredLimits{WARPLAB_MEASURED_LIMITS(WARPLAB_FIELD)};
constexpr std::array kOtherLimits{WARPLAB_OTHER_LIMITS(WARPLAB_FIELD)};
#undef WARPLAB_FIELD
#define WARPLAB_FIELD(figure) std::pair{#figure, &DeviceProfile::figure},
constexpr std::array kFigures{WARPLAB_DEVICE_FIGURES(WARPLAB_FIELD)};
constexpr std::array kOptionalFigures{WARPLAB_OPTIONAL_FIGURES(WARPLAB_FIELD)};
#undef WARPLAB_FIELD

DeviceProfile parse_with_defaults(const std::string& text, const std::string& origin,
                                  const DeviceProfile& defaults) {
  Json json = Json::parse(text, nullptr, false);
  if (!json.is_object() || !json["format"].is_number_integer() || !json["name"].is_string()) {
    throw Error("{} is not a device profile. `lab calibrate` writes one", origin);
  }
  if (json["format"] > kProfileFormat)
    throw Error("{} is from a later release of warplab. Update this one", origin);

  const auto number = [&](const char* name, double least, double most) {
    const double value = json[name].is_number() ? json[name].get<double>() : -1;
    if (value < least || value > most)
      throw Error("{}: \"{}\" must be a number from {:g} to {:g}", origin, name, least, most);
    return value;
  };
  DeviceProfile device = defaults;
  device.name = json["name"];
  for (const auto& [name, limit] : kMeasuredLimits) {
    const bool may_be_zero = limit == &DeviceSpec::reserved_shared_bytes;
    device.spec.*limit = static_cast<int64_t>(number(name, may_be_zero ? 0 : 1, 2e9));
  }
  for (const auto& [name, limit] : kOtherLimits) {
    if (json.contains(name)) device.spec.*limit = static_cast<int64_t>(number(name, 1, 1e15));
  }
  for (const auto& [name, figure] : kFigures) device.*figure = number(name, 1e-9, 2e9);
  for (const auto& [name, figure] : kOptionalFigures) {
    if (json.contains(name)) device.*figure = number(name, 1e-9, 2e9);
  }
  return device;
}

}  // namespace

const DeviceProfile& h100_profile() {
  constexpr std::array<std::pair<const char*, const char*>, 1> kFile{{
#include "h100.inc"
  }};
  // It is never destroyed, since the simulator may need it in a program's exit handlers.
  static const DeviceProfile& profile =
      *new DeviceProfile(parse_with_defaults(kFile[0].second, kFile[0].first, {}));
  return profile;
}

DeviceProfile parse_device_profile(const std::string& text, const std::string& origin) {
  return parse_with_defaults(text, origin, h100_profile());
}

std::string device_profile_json(const DeviceProfile& device) {
  Json json{{"format", kProfileFormat}, {"name", device.name}};
  for (const auto& [name, limit] : kMeasuredLimits) json[name] = device.spec.*limit;
  for (const auto& [name, figure] : kFigures) json[name] = device.*figure;
  for (const auto& [name, figure] : kOptionalFigures) json[name] = device.*figure;
  return dump(json);
}

}  // namespace warplab
