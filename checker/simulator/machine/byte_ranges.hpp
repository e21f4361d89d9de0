// Which bytes of an allocation one copy, or one line of a kernel, reads or writes.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "model/findings/finding.hpp"
#include "simulator/machine/region.hpp"

namespace warplab::sim {

struct ByteRange {
  uint64_t begin;
  uint64_t end;

  bool operator==(const ByteRange& other) const { return begin == other.begin && end == other.end; }
};

// In order, with gaps between them.
class ByteRanges {
 public:
  // No range may begin before the last one that was added.
  void append(ByteRange range) {
    if (all_.empty() || range.begin > all_.back().end) {
      all_.push_back(range);
    } else {
      all_.back().end = std::max(all_.back().end, range.end);
    }
  }

  static ByteRanges from_any_order(std::vector<ByteRange> ranges) {
    std::sort(ranges.begin(), ranges.end(),
              [](const ByteRange& a, const ByteRange& b) { return a.begin < b.begin; });
    ByteRanges merged;
    for (const ByteRange& range : ranges) merged.append(range);
    return merged;
  }

  std::optional<uint64_t> first_byte_in(ByteRange range) const {
    const auto ends_before = [&](const ByteRange& own) { return own.end <= range.begin; };
    const auto found = std::partition_point(all_.begin(), all_.end(), ends_before);
    if (found == all_.end() || found->begin >= range.end) return std::nullopt;
    return std::max(found->begin, range.begin);
  }

  std::optional<uint64_t> first_byte_in(const ByteRanges& other) const {
    if (other.all_.size() > all_.size()) return other.first_byte_in(*this);
    for (const ByteRange& range : other.all_) {
      if (const std::optional<uint64_t> byte = first_byte_in(range)) return byte;
    }
    return std::nullopt;
  }

  const std::vector<ByteRange>& all() const { return all_; }

 private:
  std::vector<ByteRange> all_;
};

struct TouchedBytes {
  Region* region;
  AccessType type;
  ByteRanges ranges;
  SourceLine line;  // in a kernel, and empty for other work
  int element_size = 0;
};

}  // namespace warplab::sim
