#include "judge/results/floor.hpp"

#include <algorithm>

#include "model/gpu/timeline.hpp"

namespace warplab {

size_t payload_bytes(const Buffer& buffer) {
  return static_cast<size_t>(buffer.row_bytes()) * buffer.shape.rows();
}

size_t bytes_moved(const Lab& lab, const Case& spec) {
  size_t bytes = 0;
  for (const Buffer& buffer : spec.buffers) {
    if (buffer.role == Role::Output || (buffer.role == Role::Input && lab.floor != Floor::Memset))
      bytes += payload_bytes(buffer);
  }
  return bytes;
}

size_t host_bytes(const Case& spec, Role role) {
  size_t bytes = 0;
  for (const Buffer& buffer : spec.buffers)
    bytes += buffer.on_host && buffer.role == role ? payload_bytes(buffer) : 0;
  return bytes;
}

double float_operations(const Lab& lab, const Case& spec, int64_t compute_capability) {
  if (lab.floor != Floor::TensorArithmetic) return spec.operations;
  // From NVIDIA's peak rates for halves summed in floats. GeForce cards reach half of these.
  if (compute_capability == 75) return spec.operations / 8;
  if (compute_capability == 80 || compute_capability == 90) return spec.operations / 16;
  return spec.operations / (compute_capability / 10 == 10 ? 32 : 4);
}

Traffic traffic_of(const Lab& lab, const Case& spec, const DeviceProfile& device) {
  const auto written = static_cast<double>(payload_bytes(spec.output()));
  Traffic traffic{static_cast<double>(bytes_moved(lab, spec)) - written, written};
  if (lab.floor == Floor::Arithmetic || lab.floor == Floor::TensorArithmetic)
    traffic.least_us =
        arithmetic_floor_us(float_operations(lab, spec, device.spec.compute_capability), device);
  if (lab.floor == Floor::Transfer) {
    const size_t one_way = std::max(host_bytes(spec, Role::Input), host_bytes(spec, Role::Output));
    traffic.least_us = transfer_us(static_cast<double>(one_way), Engine::Upload, false, device);
  }
  return traffic;
}

}  // namespace warplab
