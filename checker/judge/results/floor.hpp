// The least work that a lab's job takes, whatever the kernel.
#pragma once

#include "judge/causes/cause.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

// Of a buffer's values, without its padding.
size_t payload_bytes(const Buffer& buffer);
size_t bytes_moved(const Lab& lab, const Case& spec);
// Of the case's buffers in host memory that have that role.
size_t host_bytes(const Case& spec, Role role);

Traffic traffic_of(const Lab& lab, const Case& spec, const DeviceProfile& device);

// For a floor of arithmetic: the operations on floats that would take a GPU as long as the job
// does.
double float_operations(const Lab& lab, const Case& spec, int64_t compute_capability);

}  // namespace warplab
