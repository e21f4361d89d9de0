// Memory of every kind but arrays.
#include "simulator/runtime/context.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

using Memory = Region::Kind;

// So that any row could be the start of a texture.
size_t pitch_for(size_t width) { return round_up(width, h100_profile().spec.texture_alignment); }

cudaError_t allocate(const char* name, void** pointer, size_t size, Memory kind) {
  return call(name, [&](Context& context) {
    result(pointer) = nullptr;
    if (size > 0) *pointer = bit_cast<void*>(context.allocate(size, kind).base);
  });
}

Region* region_at(Context& context, const void* pointer) {
  return context.device.memory.find(bit_cast<uint64_t>(pointer));
}

cudaError_t release(const char* name, void* pointer, std::initializer_list<Memory> kinds,
                    ApiRule if_other_kind) {
  return call(name, [&](Context& context) {
    context.synchronise();
    if (pointer == nullptr) return;
    const auto address = bit_cast<uint64_t>(pointer);
    const Region* near = context.device.memory.nearest(address);
    require(near == nullptr || near->base != address || !near->freed, cudaErrorInvalidValue,
            ApiRule::AlreadyFreed);
    Region* region = region_at(context, pointer);
    const bool fits = region != nullptr && region->base == address && region->find_name &&
                      std::count(kinds.begin(), kinds.end(), region->kind) > 0;
    require(fits, cudaErrorInvalidValue, if_other_kind);
    context.release(*region);
  });
}

cudaError_t advise(const char* name, const void* pointer, size_t size) {
  return call(name, [&](Context& context) {
    const Region* region = context.device.memory.find(bit_cast<uint64_t>(pointer), size);
    require(region != nullptr && region->kind == Memory::Managed, cudaErrorInvalidValue,
            ApiRule::NotManaged);
  });
}

// The pitch of rows of that many bytes; too large to allocate if the sizes overflow.
size_t volume_size(size_t pitch, size_t height, size_t depth) {
  size_t size = 0;
  return __builtin_mul_overflow(pitch, height, &size) || __builtin_mul_overflow(size, depth, &size)
             ? ~size_t{0}
             : size;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(__func__, pointer, size, Memory::Device);
}
cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t /*stream*/) {
  return allocate(__func__, pointer, size, Memory::Device);
}
cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned /*flags*/) {
  return allocate(__func__, pointer, size, Memory::Managed);
}
cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return allocate(__func__, pointer, size, Memory::Pinned);
}
cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned /*flags*/) {
  return allocate(__func__, pointer, size, Memory::Pinned);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  const size_t rounded = pitch_for(width);
  if (pitch != nullptr) *pitch = rounded;
  return allocate(__func__, pitch != nullptr ? pointer : nullptr, volume_size(rounded, height, 1),
                  Memory::Device);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  const size_t pitch = pitch_for(extent.width);
  if (volume != nullptr) *volume = {nullptr, pitch, extent.width, extent.height};
  return allocate(__func__, volume != nullptr ? &volume->ptr : nullptr,
                  volume_size(pitch, extent.height, extent.depth), Memory::Device);
}

cudaError_t cudaFree(void* pointer) {
  return release(__func__, pointer, {Memory::Device, Memory::Managed}, ApiRule::NotFromMalloc);
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
  return release(__func__, pointer, {Memory::Device}, ApiRule::NotFromMallocAsync);
}
cudaError_t cudaFreeHost(void* pointer) {
  return release(__func__, pointer, {Memory::Pinned}, ApiRule::NotFromMallocHost);
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned /*flags*/) {
  return call(__func__, [&](Context& context) {
    require(pointer != nullptr && size > 0, cudaErrorInvalidValue, ApiRule::NothingToRegister);
    require(region_at(context, pointer) == nullptr, cudaErrorHostMemoryAlreadyRegistered,
            ApiRule::AlreadyRegistered);
    context.limit_transfer(size);
    Region& region = *context.device.memory.register_host(pointer, size);
    region.find_name = [] { return ArrayName{ArrayName::Kind::RegisteredHost}; };
    context.recorder.allocation(region);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call(__func__, [&](Context& context) {
    Region* region = region_at(context, pointer);
    require(region != nullptr && region->kind == Memory::Registered,
            cudaErrorHostMemoryNotRegistered, ApiRule::NotRegistered);
    context.release(*region);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return call(__func__, [&](Context& context) {
    const Region* region = region_at(context, on_host);
    require(region != nullptr && region->host_can_reach(), cudaErrorInvalidValue,
            ApiRule::NotMapped);
    result(on_device) = on_host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call(__func__, [&](Context& context) {
    cudaPointerAttributes& out = result(attributes) = {};
    const Region* region = region_at(context, pointer);
    out.device = region == nullptr ? cudaInvalidDeviceId : 0;
    if (region == nullptr || region->host_can_reach()) out.hostPointer = const_cast<void*>(pointer);
    if (region == nullptr) return;
    out.devicePointer = const_cast<void*>(pointer);
    out.type = region->host_can_reach() ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    if (region->kind == Memory::Managed) out.type = cudaMemoryTypeManaged;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return call(__func__, [&](Context& context) {
    if (free != nullptr) *free = context.device.memory.bytes_free();
    if (total != nullptr) *total = context.device.spec.memory_bytes;
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation /*to*/,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return advise(__func__, pointer, size);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*place*/) {
  return advise(__func__, pointer, size);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int /*to*/,
                                 cudaStream_t /*stream*/) {
  return advise(__func__, pointer, size);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise /*advice*/,
                          int /*place*/) {
  return advise(__func__, pointer, size);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t size,
                                     unsigned /*flags*/) {
  return advise(__func__, pointer, size);
}
