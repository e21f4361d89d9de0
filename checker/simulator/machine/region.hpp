// One piece of the device's memory, with what the checks need to know about it.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>

#include "model/protocol/simulator_hooks.hpp"
#include "simulator/program/program.hpp"

namespace warplab::sim {

// An allocation, a variable or a shared array: the unit of bounds checking.
struct Region {
  enum class Kind : uint8_t {
    Device,
    Managed,
    Pinned,
    Registered,
    Array,
    Heap,
    Variable,
    Constant,
    Shared
  };

  Kind kind = Kind::Device;
  uint64_t base = 0;
  uint64_t size = 0;
  uint8_t* data = nullptr;
  uint8_t* written = nullptr;  // a byte for each, non-zero once it has been given a value
  bool all_written = false;    // then `written` is not kept up
  bool freed = false;
  bool has_odd_fill = false;   // cudaMemset gave it a value that is unlikely to be meant for bytes
  bool incomplete = false;     // only a sample of the blocks that write it have run
  uint64_t serial = 0;         // unlike a host address, the same in every run
  uint32_t shared_offset = 0;  // in the block's shared memory

  // Rules that differ from CUDA's own. See AllocationRules in simulator_hooks.hpp.
  bool read_only = false;
  StoredGarbage stored_garbage = StoredGarbage::MayBePadding;
  bool remembers_stores = false;
  uint32_t pitch = 0;
  uint32_t row_bytes = 0;  // the rest of each row must not be written
  std::function<SourceLine(uint64_t offset)> last_store;  // if it remembers stores

  mutable ArrayName name;
  // Gives the name where there is none yet. It may be slow, so it is called only for a report.
  std::function<ArrayName()> find_name;

  const ArrayName& array_name() const {
    if (name.kind == ArrayName::Kind::Unknown && find_name) name = find_name();
    return name;
  }

  bool holds(uint64_t address, uint64_t bytes) const {
    return address >= base && bytes <= size && address - base <= size - bytes;
  }

  bool host_can_reach() const {
    return kind == Kind::Managed || kind == Kind::Pinned || kind == Kind::Registered;
  }

  void mark_written(uint64_t offset, uint64_t bytes) {
    if (bytes == size) all_written = true;
    if (!all_written) std::memset(written + offset, 1, bytes);
  }
};

}  // namespace warplab::sim
