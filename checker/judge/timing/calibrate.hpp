// Device profiles that users measure and keep.
#pragma once

#include "model/gpu/device_profile.hpp"
#include "support/files.hpp"

namespace warplab {

// Runs probe.cu on the GPU. Throws Error if there is none, or it gives nonsense.
DeviceProfile calibrate();
fs::path usual_profile_file(const DeviceProfile& device);
// The H100's for "".
DeviceProfile load_device_profile(const std::string& path);

}  // namespace warplab
