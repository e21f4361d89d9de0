#include "simulator/machine/local_memory.hpp"

#include "simulator/machine/lanes.hpp"

namespace warplab::sim {
namespace {

bool is_uniform(const Request& request, Mask lanes) {
  return request.size % 4 == 0 && all_equal(request.address, lanes);
}

}  // namespace

void LocalMemory::open_frame(const Routine& routine, uint32_t base, Mask lanes) {
  const uint32_t end = base + routine.frame_size;
  if (words_.size() < end / 4 + 8) words_.resize(end / 4 + 8);
  for (uint32_t word = base / 4; word < end / 4; ++word) {
    for (Mask& written : words_[word].written) written &= ~lanes;
    words_[word].addressable &= ~lanes;
    blend(words_[word].value.data(), PerLane<uint32_t>{}, lanes);
  }
  for (const Span span : routine.addressable) {
    for (uint32_t at = 0; at < span.size; at += 4)
      words_[(base + span.offset + at) / 4].addressable |= lanes;
  }
  for (auto stale = origins_.lower_bound(key(base, 0)); stale != origins_.end();) {
    stale = has_lane(lanes, static_cast<int>(stale->first % kLanes)) ? origins_.erase(stale)
                                                                     : std::next(stale);
  }
}

void LocalMemory::close_frame(const Routine& routine, uint32_t base, Mask lanes) {
  for (uint32_t at = 0; at < routine.frame_size; at += 4)
    words_[(base + at) / 4].addressable &= ~lanes;
}

bool LocalMemory::read_uniform(uint64_t address, int size, Mask lanes, Payload& payload) const {
  for (int at = 0; at < size; at += 4) {
    const Word& word = words_[(address + at) / 4];
    if ((lanes & ~(word.written[0] & word.written[1] & word.written[2] & word.written[3])) != 0)
      return false;
    if (size == 4 && lanes == kAllLanes) {
      std::memcpy(payload.bytes.data(), word.value.data(), sizeof word.value);
    } else {
      for_lanes(lanes,
                [&](int lane) { std::memcpy(payload.of(lane, size) + at, &word.value[lane], 4); });
    }
  }
  return true;
}

void LocalMemory::read(const Request& request, Mask lanes, Payload& payload, Origin fresh) const {
  const int size = request.size;
  if (is_uniform(request, lanes) &&
      read_uniform(request.address[first_lane(lanes)], size, lanes, payload))
    return;
  for_lanes(lanes, [&](int lane) {
    unsigned garbage = 0;
    for (int i = 0; i < size; ++i) {
      const uint64_t at = request.address[lane] + i;
      payload.of(lane, size)[i] = words_[at / 4].value[lane] >> (8 * (at % 4));
      garbage |= has_lane(words_[at / 4].written[at % 4], lane) ? 0 : lane_bit(i);
    }
    if (garbage == 0) return;
    payload.tainted |= lane_bit(lane);
    payload.garbage_bytes[lane] = garbage;
    const uint64_t first = request.address[lane] + first_lane(garbage);
    const auto stored = origins_.find(key(first, lane));
    payload.origin[lane] = stored != origins_.end() ? stored->second : fresh;
    if (stored == origins_.end()) payload.origin[lane].thread += lane;
  });
}

void LocalMemory::write_uniform(uint64_t address, int size, Mask lanes, const Payload& payload) {
  for (int at = 0; at < size; at += 4) {
    Word& word = words_[(address + at) / 4];
    PerLane<uint32_t> values;
    for (int lane = 0; lane < kLanes; ++lane)
      std::memcpy(&values[lane], payload.of(lane, size) + at, 4);
    blend(word.value.data(), values, lanes);
    for (Mask& written : word.written) written |= lanes;
  }
}

void LocalMemory::write(const Request& request, Mask lanes, const Payload& payload) {
  const int size = request.size;
  if ((payload.tainted & lanes) == 0 && is_uniform(request, lanes)) {
    write_uniform(request.address[first_lane(lanes)], size, lanes, payload);
    return;
  }
  for_lanes(lanes, [&](int lane) {
    const unsigned garbage = has_lane(payload.tainted, lane) ? payload.garbage_bytes[lane] : 0;
    for (int i = 0; i < size; ++i) {
      const uint64_t at = request.address[lane] + i;
      Word& word = words_[at / 4];
      reinterpret_cast<uint8_t*>(&word.value[lane])[at % 4] = payload.of(lane, size)[i];
      word.written[at % 4] |= lane_bit(lane);
      if (!has_lane(garbage, i)) continue;
      word.written[at % 4] &= ~lane_bit(lane);
      origins_[key(at, lane)] = payload.origin[lane];
    }
  });
}

std::optional<uint64_t> LocalMemory::peek(uint64_t address, int size, int lane) const {
  uint64_t value = 0;
  for (uint64_t at = address + size; at-- > address;) {
    if (at / 4 >= words_.size() || !has_lane(words_[at / 4].written[at % 4], lane))
      return std::nullopt;
    value = value << 8U | (words_[at / 4].value[lane] >> (8 * (at % 4)) & 0xFFU);
  }
  return value;
}

void LocalMemory::copy(uint32_t from, uint32_t to, uint32_t size, Mask lanes) {
  for (uint32_t at = 0; at < size; at += 4) {
    const Word& source = words_[(from + at) / 4];
    Word& target = words_[(to + at) / 4];
    blend(target.value.data(), source.value, lanes);
    for (int byte = 0; byte < 4; ++byte) {
      target.written[byte] = (target.written[byte] & ~lanes) | (source.written[byte] & lanes);
      if (origins_.empty()) continue;
      for_lanes(lanes & ~source.written[byte], [&](int lane) {
        const auto stored = origins_.find(key(from + at + byte, lane));
        if (stored != origins_.end()) origins_[key(to + at + byte, lane)] = stored->second;
      });
    }
  }
}

}  // namespace warplab::sim
