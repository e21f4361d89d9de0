#include "simulator/observers/races/shadow.hpp"

#include "simulator/machine/launch.hpp"

namespace warplab::sim {

AccessTable::AccessTable() : directory_((kCapacity / kChunk + 2) * sizeof(WarpAccess*)) {
  if (directory_.get() == nullptr) throw std::bad_alloc();
}

uint32_t AccessTable::claim_chunk() {
  const std::lock_guard lock(mutex_);
  if (chunks_.size() == kCapacity / kChunk) {
    throw Fault{Fault::Unsupported, 0, {Feature::Kind::TooManyAccesses}};
  }
  chunks_.emplace_back(kChunk);
  directory()[chunks_.size()] = chunks_.back().data();  // chunk 0 stays unused, for AccessId 0
  return static_cast<uint32_t>(chunks_.size()) * kChunk;
}

AccessId* ShadowPage::make(Role role) {
  records_[role] = std::make_unique<AccessId[]>(kSize >> shift_);
  return records_[role].get();
}

void ShadowPage::split(int size) {
  const unsigned finer = size == 1 ? 0 : 1;
  for (std::unique_ptr<AccessId[]>& coarse : records_) {
    if (!coarse) continue;
    auto fine = std::make_unique<AccessId[]>(kSize >> finer);
    for (size_t i = 0; i < kSize >> finer; ++i) fine[i] = coarse[i >> (shift_ - finer)];
    coarse = std::move(fine);
  }
  shift_ = finer;
}

Site GlobalShadow::last_store(Region& region, uint64_t offset) {
  ShadowPage& page = Pages::Cursor(pages).directory(region).page(offset);
  const AccessId* writes = page.records(ShadowPage::Write);
  const AccessId record =
      writes != nullptr ? writes[offset % ShadowPage::kSize >> page.cell_shift()] : 0;
  return record != 0 ? accesses[record / kLanes].site : 0;
}

}  // namespace warplab::sim
