#include "simulator/trace/shared_history.hpp"

#include <algorithm>

#include "simulator/trace/peek.hpp"

namespace warplab::sim {

void SharedHistory::add_store(Warp& warp, const Access& access) {
  read_new_values();
  if (access.region.name.kind == ArrayName::Kind::ReservedShared) return;
  region_ = &access.region;
  block_ = &warp.block();
  const Op& op = *access.request.op;
  const int array = arrays_.index_of(region_);
  const int line = tables_.line(block_->program().sites[warp.site_of(op)]);
  const uint64_t size = arrays_.element_of(array, op.element_size).size;
  for_lanes(access.lanes, [&](int lane) {
    const uint64_t offset = access.offset(lane);
    for (uint64_t element = offset / size; element * size < offset + access.request.size; ++element)
      unread_.push_back({0, array, static_cast<int64_t>(element), warp.thread(lane), line});
  });
}

void SharedHistory::read_new_values() {
  for (SharedStore& store : unread_) {
    const TypeLayout element = arrays_.element_of(store.array, 1);
    const uint64_t start = store.element * element.size;
    const uint64_t size = std::min(element.size, region_->size - start);
    // Storing garbage leaves the memory unwritten.
    const uint8_t* const written = region_->written + start;
    store.is_garbage = !region_->all_written &&
                       std::all_of(written, written + size, [](uint8_t mark) { return mark == 0; });
    for (const TypeField& field : element.fields) {
      const std::optional<uint64_t> bits = peek(*region_, start + field.offset, field.size);
      store.values.push_back(bits ? arrays_.value_of(field, *bits, *block_) : TraceValue());
    }
    in_this_step_[{store.array, store.element}] = store;
  }
  unread_.clear();
}

void SharedHistory::end_step(int64_t step, Part part) {
  read_new_values();
  for (auto& [element, store] : in_this_step_) {
    store.step = step;
    if (part == Part::Before) before_[element] = store;
    if (part == Part::Shown) shown_.push_back(store);
    if (part == Part::After) after_.try_emplace(element, store);
  }
  in_this_step_.clear();
}

bool SharedHistory::is_full() const {
  constexpr size_t kMostShownStores = 200'000;
  return shown_.size() >= kMostShownStores;
}

std::vector<SharedStore> SharedHistory::finish() const {
  std::vector<SharedStore> all;
  all.reserve(before_.size() + shown_.size() + after_.size());
  for (const auto& [element, store] : before_) all.push_back(store);
  all.insert(all.end(), shown_.begin(), shown_.end());
  for (const auto& [element, store] : after_) all.push_back(store);
  return all;
}

}  // namespace warplab::sim
