// Notes the bytes of global memory that each line of a launch touches, so that they can be held
// against those of other streams and of the host.
#pragma once

#include <deque>
#include <unordered_map>

#include "simulator/machine/block.hpp"
#include "simulator/machine/byte_ranges.hpp"

namespace warplab::sim {

class TouchRecorder {
 public:
  // With one stream, only the host can race with a launch's reads.
  enum class Reads : uint8_t { All, OfHostMemory };

  struct Source {
    Region* region;
    Site site;
    AccessType type;
    int element_size;

    auto key() const { return std::tie(region->serial, site, type); }
    bool operator<(const Source& other) const { return key() < other.key(); }
  };
  static constexpr uint64_t kPageSize = 4096;
  using Page = std::array<uint64_t, kPageSize / 64>;  // a bit for each byte
  using Table = std::map<Source, std::unordered_map<uint64_t, Page>>;

  explicit TouchRecorder(Reads reads) : reads_(reads) {}

  void attach(Launch::Observers& observers);
  // Call once, when the launch has ended.
  std::vector<TouchedBytes> finish(const Program& program);

 private:
  Reads reads_;
  std::deque<Table> tables_;  // one per Block
};

}  // namespace warplab::sim
