#include "simulator/machine/undo_log.hpp"

namespace warplab::sim {

namespace {

// Reads it by way of a store. A new page then takes one fault, and not one for each.
uint8_t claim(uint8_t& byte) { return __atomic_fetch_or(&byte, 0, __ATOMIC_RELAXED); }

}  // namespace

SavedPage::SavedPage(const Region& region, uint64_t within)
    : offset(within / kSize * kSize),
      size(std::min(kSize, region.size - offset)),
      fill(claim(region.data[offset])) {
  const auto uniform = [&](const uint8_t* bytes) {
    return std::memcmp(bytes, bytes + 1, size - 1) == 0;
  };
  if (!uniform(region.data + offset))
    data.assign(region.data + offset, region.data + offset + size);
  if (region.all_written) return;
  none_written = claim(region.written[offset]) == 0;
  if (!uniform(region.written + offset))
    written.assign(region.written + offset, region.written + offset + size);
}

void SavedPage::restore(Region& region) const {
  std::fill_n(region.data + offset, size, fill);
  std::copy(data.begin(), data.end(), region.data + offset);
  if (region.all_written) return;
  std::fill_n(region.written + offset, size, none_written ? 0 : 1);
  std::copy(written.begin(), written.end(), region.written + offset);
}

void UndoLog::undo() const {
  for (const auto& [region, directory] : directories()) {
    for (const SavedPage& page : directory.pages()) page.restore(*region);
  }
}

void UndoLog::commit() const {
  for (const auto& [region, directory] : directories()) {
    const bool touched_throughout = directory.pages().size() * SavedPage::kSize >= region->size;
    if (region->freed || region->all_written || !touched_throughout) continue;
    region->all_written = std::memchr(region->written, 0, region->size) == nullptr;
  }
}

}  // namespace warplab::sim
