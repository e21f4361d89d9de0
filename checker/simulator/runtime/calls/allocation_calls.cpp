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
    context.refuse_during_capture(Context::Forbidden::UnlessRelaxed);
    result(pointer) = nullptr;
    if (size > 0) *pointer = bit_cast<void*>(context.allocate(size, kind).base);
  });
}

Region* region_at(Context& context, const void* pointer) {
  return context.device.memory.find(bit_cast<uint64_t>(pointer));
}

Region& allocation_at(Context& context, void* pointer, std::initializer_list<Memory> kinds,
                      ApiRule if_other_kind) {
  const auto address = bit_cast<uint64_t>(pointer);
  const Region* near = context.device.memory.nearest(address);
  require(near == nullptr || near->base != address || !near->freed, cudaErrorInvalidValue,
          ApiRule::AlreadyFreed);
  Region* region = region_at(context, pointer);
  const bool fits = region != nullptr && region->base == address && region->find_name &&
                    std::count(kinds.begin(), kinds.end(), region->kind) > 0;
  require(fits, cudaErrorInvalidValue, if_other_kind);
  return *region;
}

cudaError_t release(const char* name, void* pointer, std::initializer_list<Memory> kinds,
                    ApiRule if_other_kind) {
  return call(name, [&](Context& context) {
    context.refuse_during_capture(Context::Forbidden::UnlessRelaxed);
    context.synchronise();
    if (pointer != nullptr) context.release(allocation_at(context, pointer, kinds, if_other_kind));
  });
}

// To other streams, allocating or freeing in a stream is like writing all the bytes.
void claim_in_stream(Context& context, cudaStream_t stream, Work work, const Region& region) {
  context.submit(stream, {work, [base = region.base](Context& later) {
                            if (Region* live = later.device.memory.find(base))
                              later.queues.effects().touch(*live, AccessType::Write, 0, live->size);
                          }});
}

// There is one pool, whose settings change nothing that a program can see.
constexpr uint64_t kPoolHandle = 0x1400'0000'0000;

cudaError_t give_pool(const char* name, cudaMemPool_t* pool) {
  return call(name,
              [&](Context& /*context*/) { result(pool) = bit_cast<cudaMemPool_t>(kPoolHandle); });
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
cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return call(__func__, [&](Context& context) {
    const bool captured = context.stream_at(stream).captured.is_active();
    result(pointer) = nullptr;
    if (size == 0) return;
    const Region& region = context.allocate(size, Memory::Device);
    *pointer = bit_cast<void*>(region.base);
    if (captured) context.leaks.note_release(region);  // the graph keeps it for all its launches
    claim_in_stream(context, stream, Work::Allocation, region);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, size, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int /*device*/) {
  return give_pool(__func__, pool);
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int /*device*/) {
  return give_pool(__func__, pool);
}
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  return give_pool(__func__, pool);
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t /*pool*/) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*bytes*/) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return cudaSuccess;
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
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call(__func__, [&](Context& context) {
    if (pointer == nullptr) return;
    Region& region = allocation_at(context, pointer, {Memory::Device}, ApiRule::NotFromMallocAsync);
    claim_in_stream(context, stream, Work::Free, region);
    if (!context.stream_at(stream).captured.is_active()) context.release(region);
  });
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
    context.queues.note_pinning(size);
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
    context.synchronise();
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
