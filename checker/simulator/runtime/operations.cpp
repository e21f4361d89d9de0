// The operations on the device's memory and limits, which runtime calls and a replay have in
// common.
#include "simulator/host/host_lines.hpp"
#include "simulator/runtime/context.hpp"

namespace warplab::sim {

Region& Context::allocate(uint64_t size, Region::Kind kind) {
  Region* region = device.memory.allocate(size, kind);
  require(region != nullptr, cudaErrorMemoryAllocation, ApiRule::OutOfMemory, size,
          device.memory.bytes_free());
  if (region->host_can_reach()) limit_transfer(size);
  if (kind == Region::Kind::Pinned || kind == Region::Kind::Registered) queues.note_pinning(size);
  const CallStack stack = CallStack::here();
  region->find_name = [stack] { return stack.allocation_name(); };
  leaks.note_allocation(*region, stack);
  recorder.allocation(*region);
  return *region;
}

void Context::release(Region& region) {
  recorder.add({Operation::Kind::Release, region.base});
  queues.forget(region);
  leaks.note_release(region);
  device.memory.release(region);
}

void Context::note_copy(const Bytes& to, const Bytes& from, uint64_t size) {
  if (from.on_device() && !to.on_device()) transfers.downloaded += size;
  transfers.copied += size;
  if (!queues.is_working() || size == 0) return;  // it is a store by the host, in a replay

  Effects& effects = queues.effects();
  if (from.region != nullptr) effects.touch(*from.region, AccessType::Read, from.offset(), size);
  if (to.region != nullptr) effects.touch(*to.region, AccessType::Write, to.offset(), size);
  const auto is_there = [](const Bytes& end) {
    return end.on_device() || (end.region != nullptr && end.region->kind == Region::Kind::Managed);
  };
  TimelineEntry& entry = effects.entry;
  entry.bytes += static_cast<double>(size);
  entry.pageable = to.region == nullptr || from.region == nullptr;
  if (is_there(to)) {
    entry.engine = is_there(from) ? Engine::Compute : Engine::Upload;
  } else {
    entry.engine = is_there(from) ? Engine::Download : Engine::None;
  }
}

void Context::copy(const Bytes& to, const Bytes& from, uint64_t size) {
  using Kind = Operation::Kind;
  if (to.region != nullptr && from.region != nullptr) {
    recorder.add({Kind::Copy, to.address(), size, from.address()});
  } else if (to.region != nullptr) {
    recorder.add({Kind::Upload, to.address(), size}, bytes_of(from.data, size));
    transfers.uploaded += size;
  } else if (from.on_device()) {
    recorder.add({Kind::Download, from.address(), size});
  }
  note_copy(to, from, size);
  if (from.region != nullptr && from.region->incomplete)
    (to.region != nullptr ? to.region->incomplete : host_has_incomplete_data) = true;

  std::memmove(to.data, from.data, size);
  if (to.region == nullptr || to.region->all_written) return;
  if (from.region == nullptr || from.region->all_written) {
    to.region->mark_written(to.offset(), size);
  } else {
    std::memmove(to.region->written + to.offset(), from.region->written + from.offset(), size);
  }
}

void Context::fill(const Bytes& to, uint8_t value, uint64_t size) {
  recorder.add({Operation::Kind::Fill, to.address(), size, value});
  transfers.filled += size;
  if (queues.is_working() && size > 0) {
    queues.effects().touch(*to.region, AccessType::Write, to.offset(), size);
    queues.effects().entry.bytes += static_cast<double>(size);
  }
  std::memset(to.data, value, size);
  to.region->mark_written(to.offset(), size);
}

void Context::set_limit(cudaLimit limit, size_t value) {
  recorder.add({Operation::Kind::SetLimit, 0, value, static_cast<uint64_t>(limit)});
  limits[limit] = value;
  if (limit == cudaLimitMallocHeapSize) device.heap_size = value;
  if (limit == cudaLimitStackSize) device.stack_size = value;
}

}  // namespace warplab::sim
