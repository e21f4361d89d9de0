#include "simulator/observers/sampling/touched_bytes.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kPageSize = TouchRecorder::kPageSize;

class TouchObserver : public Observer {
 public:
  TouchObserver(TouchRecorder::Table& table, TouchRecorder::Reads reads)
      : table_(table), reads_(reads) {}

  bool watches(Space space) const override { return space == Space::Global; }

  void on_access(Warp& warp, const Access& access) override {
    Region& region = access.region;

    const Op& op = *access.request.op;
    const AccessType type = access.request.type;
    // Volatile accesses and those of system scope are meant to be seen while the kernel runs.
    if ((op.is_volatile && region.host_can_reach()) || op.scope == Scope::System) return;
    if (type == AccessType::Read && reads_ != TouchRecorder::Reads::All &&
        !region.host_can_reach() && !region.has_odd_fill)
      return;

    const Site site = warp.site_of(op);
    Recent& recent = recent_[bit_cast<uintptr_t>(&op) / sizeof op % recent_.size()];
    if (recent.region != &region || recent.site != site || recent.type != type) {
      // Flags between streams are as good as atomics.
      const AccessType counted = op.strong ? AccessType::Atomic : type;
      recent = {&region, site, type, &table_[{&region, site, counted, op.element_size}]};
    }
    access.pattern.for_runs([&](int first, int count) {
      const uint64_t begin = access.offset(first);
      mark(recent, begin, begin + static_cast<uint64_t>(count) * access.request.size);
    });
  }

 private:
  struct Recent {
    const Region* region = nullptr;
    Site site = 0;
    AccessType type = AccessType::Read;
    TouchRecorder::Table::mapped_type* pages = nullptr;
    std::array<std::pair<uint64_t, TouchRecorder::Page*>, 16> last_pages{};
  };

  static void mark(Recent& recent, uint64_t begin, uint64_t end) {
    for (uint64_t word_end = 0; begin < end; begin = word_end) {
      word_end = std::min(end, (begin | 63U) + 1);
      const uint64_t wanted = begin / kPageSize;
      auto& [number, page] = recent.last_pages[wanted * kHashMultiplier >> 60U];
      if (page == nullptr || number != wanted)
        std::tie(number, page) = std::pair(wanted, &(*recent.pages)[wanted]);
      (*page)[begin % kPageSize / 64] |= ~uint64_t{0} >> (64 - (word_end - begin)) << (begin % 64);
    }
  }

  TouchRecorder::Table& table_;
  TouchRecorder::Reads reads_;
  std::array<Recent, 16> recent_;
};

void append_ranges(uint64_t start, const TouchRecorder::Page& page, ByteRanges& ranges) {
  for (uint64_t word : page) {
    while (word != 0) {
      const uint64_t past = word + (word & (0 - word));  // the carry clears the lowest run of ones
      ranges.append(
          {start + __builtin_ctzll(word), start + (past == 0 ? 64 : __builtin_ctzll(past))});
      word &= past;
    }
    start += 64;
  }
}

}  // namespace

void TouchRecorder::attach(Launch::Observers& observers) {
  observers.push_back(std::make_unique<TouchObserver>(tables_.emplace_back(), reads_));
}

std::vector<TouchedBytes> TouchRecorder::finish(const Program& program) {
  using NumberedPage = std::pair<uint64_t, Page*>;
  std::map<Source, std::vector<NumberedPage>> all;
  for (Table& table : tables_) {
    for (auto& [source, pages] : table) {
      std::vector<NumberedPage>& list = all[source];
      for (auto& [number, page] : pages) list.emplace_back(number, &page);
    }
  }
  std::vector<TouchedBytes> touched;
  for (auto& [source, pages] : all) {
    if (source.region->host_can_reach() && program.signals_host) continue;
    ByteRanges ranges;
    std::sort(pages.begin(), pages.end());
    for (size_t i = 0; i < pages.size(); ++i) {
      if (i + 1 == pages.size() || pages[i + 1].first != pages[i].first) {
        append_ranges(pages[i].first * kPageSize, *pages[i].second, ranges);
        continue;
      }
      for (size_t k = 0; k < Page().size(); ++k) (*pages[i + 1].second)[k] |= (*pages[i].second)[k];
    }
    touched.push_back({source.region, source.type, std::move(ranges),
                       program.sites[source.site != 0 ? source.site : program.kernel_site],
                       source.element_size});
  }
  return touched;
}

}  // namespace warplab::sim
