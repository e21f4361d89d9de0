// Who has touched each byte, for the race check.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "simulator/machine/page_table.hpp"
#include "simulator/machine/releases.hpp"

namespace warplab::sim {

// One memory instruction of one warp. All its lanes share it, which keeps an AccessId to four
// bytes.
struct WarpAccess {
  uint32_t block;
  uint32_t time;
  Site site;
  uint8_t warp;
  bool strong : 1;
  bool is_volatile : 1;
  bool block_scope : 1;
  bool is_atomic : 1;
  bool reads_flag : 1;  // it is strong, and its value is used
};

// The number of a WarpAccess, times 32, plus a lane. 0 is nobody.
using AccessId = uint32_t;

// Several host threads may add to it at once, each to chunks of its own.
class AccessTable {
 public:
  static constexpr uint32_t kChunk = 1024;
  static constexpr uint32_t kCapacity = (uint32_t{1} << 27U) - kChunk;

  AccessTable();

  // The number of the first access in a new chunk. Throws Fault when there are no more.
  uint32_t claim_chunk();
  WarpAccess& operator[](uint32_t number) { return directory()[number / kChunk][number % kChunk]; }

 private:
  WarpAccess** directory() { return reinterpret_cast<WarpAccess**>(directory_.get()); }

  ZeroedMemory directory_;
  std::mutex mutex_;
  std::vector<std::vector<WarpAccess>> chunks_;
};

// For each cell: its last plain write, two reads and two strong writes. Of many unordered reads,
// the two that are furthest apart are enough: whatever follows both follows them all. The
// ticket is the last strong write, if its thread used the old value: it has seen all earlier ones.
class ShadowPage {
 public:
  static constexpr uint64_t kSize = 1024;
  enum Role : uint8_t { Write, Read, OtherRead, Strong, OtherStrong, Ticket, Roles };

  // A cell is four bytes until something narrower accesses the page.
  unsigned cell_shift() const { return shift_; }
  void fit(int size) {
    if (size < 1 << shift_) split(size);
  }

  // Null until some cell has had that role.
  AccessId* records(Role role) { return records_[role].get(); }
  AccessId* ensure(Role role) { return records_[role] ? records_[role].get() : make(role); }
  void clear() { records_ = {}; }

  void lock() {
    while (busy_.exchange(true, std::memory_order_acquire)) {
    }
  }
  void unlock() { busy_.store(false, std::memory_order_release); }

 private:
  AccessId* make(Role role);
  void split(int size);

  std::array<std::unique_ptr<AccessId[]>, Roles> records_;
  uint8_t shift_ = 2;
  std::atomic<bool> busy_{false};
};

// The record of one launch's global memory.
struct GlobalShadow {
  using Pages = PageTable<ShadowPage, ShadowPage::kSize>;

  Pages pages;
  AccessTable accesses;

  // The line whose plain store last hit that byte, or 0.
  Site last_store(Region& region, uint64_t offset);
};

}  // namespace warplab::sim
