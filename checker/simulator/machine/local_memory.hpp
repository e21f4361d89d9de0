// The stacks of one warp's threads. Words are interleaved by lane, as on a GPU, so that the usual
// access, the same variable in every lane, is one contiguous copy.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulator/machine/payload.hpp"
#include "simulator/program/program.hpp"

namespace warplab::sim {

class LocalMemory {
 public:
  // The frame's bytes start out unwritten.
  void open_frame(const Routine& routine, uint32_t base, Mask lanes);
  void close_frame(const Routine& routine, uint32_t base, Mask lanes);

  // Whether a pointer may reach those bytes.
  bool addressable(uint64_t address, int size, int lane) const {
    const auto open = [&](uint64_t at) { return has_lane(words_[at / 4].addressable, lane); };
    return address / 4 + 4 < words_.size() && open(address) && open(address + size - 1);
  }

  // `fresh` is the origin of bytes that nothing has written; its thread is that of lane 0.
  void read(const Request& request, Mask lanes, Payload& payload, Origin fresh) const;
  void write(const Request& request, Mask lanes, const Payload& payload);
  void copy(uint32_t from, uint32_t to, uint32_t size, Mask lanes);
  // Reads up to 8 bytes with no checks. It gives nothing if any of them is unwritten.
  std::optional<uint64_t> peek(uint64_t address, int size, int lane) const;

 private:
  struct Word {
    PerLane<uint32_t> value;
    std::array<Mask, 4> written;  // for each byte
    Mask addressable;
  };

  bool read_uniform(uint64_t address, int size, Mask lanes, Payload& payload) const;
  void write_uniform(uint64_t address, int size, Mask lanes, const Payload& payload);
  static uint64_t key(uint64_t address, int lane) { return address * kLanes + lane; }

  std::vector<Word> words_;
  std::map<uint64_t, Origin> origins_;  // of the garbage bytes that were stored
};

}  // namespace warplab::sim
