// State that one launch keeps about pieces of global memory, made when a piece is first touched.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <new>
#include <unordered_map>
#include <vector>

#include "simulator/machine/global_memory.hpp"

namespace warplab::sim {

// Several host threads may use it at once, each through its own Cursor.
template <class Page, uint64_t PageSize>
class PageTable {
 public:
  class Directory {
   public:
    explicit Directory(const Region& region)
        : entries_((region.size / PageSize + 1) * sizeof(Entry)) {
      if (entries_.get() == nullptr) throw std::bad_alloc();
    }

    // A new page is Page(arguments...), and no thread sees it before that is done.
    template <class... Arguments>
    Page& page(uint64_t offset, Arguments&&... arguments) {
      Entry& slot = entry(offset);
      if (Page* page = slot.load(std::memory_order_acquire)) return *page;
      const std::lock_guard lock(mutex_);
      if (slot.load() == nullptr)
        slot = &pages_.emplace_back(std::forward<Arguments>(arguments)...);
      return *slot;
    }
    const std::deque<Page>& pages() const { return pages_; }

    std::atomic<int> state{0};  // the user's own

   private:
    using Entry = std::atomic<Page*>;
    Entry& entry(uint64_t offset) {
      return reinterpret_cast<Entry*>(entries_.get())[offset / PageSize];
    }

    ZeroedMemory entries_;
    std::mutex mutex_;
    std::deque<Page> pages_;
  };

  class Cursor {
   public:
    explicit Cursor(PageTable& table) : table_(table) {}

    Directory& directory(Region& region) {
      constexpr size_t kRemembered = 16;
      for (const auto& [known, directory] : recent_) {
        if (known == &region) return *directory;
      }
      if (recent_.size() == kRemembered) recent_.clear();
      const std::lock_guard lock(table_.mutex_);
      Directory& directory = table_.directories_.try_emplace(&region, region).first->second;
      recent_.emplace_back(&region, &directory);
      return directory;
    }

   private:
    PageTable& table_;
    std::vector<std::pair<const Region*, Directory*>> recent_;
  };

  const std::unordered_map<Region*, Directory>& directories() const { return directories_; }

 private:
  std::mutex mutex_;
  std::unordered_map<Region*, Directory> directories_;
};

}  // namespace warplab::sim
