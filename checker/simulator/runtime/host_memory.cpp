#include "simulator/runtime/host_memory.hpp"

#include "simulator/runtime/context.hpp"

namespace warplab::sim {

void HostMemory::look(Context& context, Writer writer) {
  constexpr size_t kPage = 1024;
  static constexpr std::array<char, kPage> kZeros{};
  if (!watching_) return;
  std::map<uint64_t, std::vector<size_t>> earlier = std::exchange(page_hashes_, {});
  for (Region* region : context.device.memory.host_regions()) {
    context.queues.guard().open(*region);
    std::vector<size_t>& hashes = page_hashes_[region->serial] = std::move(earlier[region->serial]);
    for (size_t offset = 0; offset < region->size; offset += kPage) {
      const std::string_view page =
          bytes_of(region->data + offset, std::min(kPage, region->size - offset));
      const std::hash<std::string_view> hash;
      if (hashes.size() <= offset / kPage) hashes.push_back(hash({kZeros.data(), page.size()}));
      const size_t now = hash(page);
      if (std::exchange(hashes[offset / kPage], now) == now || writer == Writer::Device) continue;
      context.transfers.uploaded += page.size();
      context.queues.note_host_store(page.size());
      context.recorder.add({Operation::Kind::Upload, region->base + offset, page.size()}, page);
    }
    context.host_has_incomplete_data |= region->incomplete;
  }
}

HostMemory::DeviceAccess::DeviceAccess(Context& context) : context_(context) {
  context_.host_memory.look(context_, Writer::Host);
}

HostMemory::DeviceAccess::~DeviceAccess() { context_.host_memory.look(context_, Writer::Device); }

}  // namespace warplab::sim
