// What global memory held before a launch, so that the launch can be undone and run again.
#pragma once

#include <algorithm>

#include "simulator/machine/page_table.hpp"

namespace warplab::sim {

struct SavedPage {
  static constexpr uint64_t kSize = 4096;

  SavedPage(const Region& region, uint64_t within);
  void restore(Region& region) const;

  uint64_t offset;
  uint64_t size;
  uint8_t fill;
  std::vector<uint8_t> data;  // empty if every byte was `fill`
  bool none_written = false;
  std::vector<uint8_t> written;  // empty if all or nothing had been
};

class UndoLog : public PageTable<SavedPage, SavedPage::kSize> {
 public:
  void undo() const;
  // Notes which regions are now written all through, since those are quicker to read.
  void commit() const;
};

}  // namespace warplab::sim
