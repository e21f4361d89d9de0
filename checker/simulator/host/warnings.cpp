#include "simulator/host/warnings.hpp"

#include <set>

#include "simulator/host/messages.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

// 0x3f, and values such as 0x7f, 0xcd and -1, are well-known ways to fill memory with a marker.
bool looks_like_a_number(int value) {
  constexpr int kLargestOrdinary = 100;
  return value != 0 && value != -1 && value != 0x3F && std::abs(value) <= kLargestOrdinary;
}

bool fits_in_a_byte(int value) {
  const bool repeats_a_byte =
      static_cast<uint32_t>(value) == static_cast<uint8_t>(value) * 0x01010101U;
  return (value >= -128 && value <= 255) || repeats_a_byte;
}

// From the sizeof in a call such as cudaMemset(p, 1, n * sizeof(int)), or 0 if it has none.
int element_size_in(std::string text) {
  text = replace_all(text, " ", "");
  constexpr std::array<std::pair<const char*, int>, 14> kTypes{{{"char", 1},
                                                                {"unsignedchar", 1},
                                                                {"bool", 1},
                                                                {"uint8_t", 1},
                                                                {"int8_t", 1},
                                                                {"short", 2},
                                                                {"half", 2},
                                                                {"int", 4},
                                                                {"unsigned", 4},
                                                                {"unsignedint", 4},
                                                                {"uint32_t", 4},
                                                                {"float", 4},
                                                                {"double", 8},
                                                                {"longlong", 8}}};
  for (const auto& [type, size] : kTypes) {
    if (contains(text, std::string("sizeof(") + type + ")")) return size;
  }
  return 0;
}

}  // namespace

void LeakCheck::note_allocation(const Region& region, CallStack call) {
  live_.insert({region.serial, {&region, std::move(call), round_}});
}

void LeakCheck::report_if(const std::function<bool(const Allocations&)>& is_leak) const {
  std::map<CallStack, Allocations> by_call;
  for (const auto& [serial, allocation] : live_) by_call[allocation.call].push_back(&allocation);
  std::vector<const CallStack*> calls;
  for (const auto& [call, allocations] : by_call) {
    if (is_leak(allocations)) calls.push_back(&call);
  }
  CallStack::look_up(calls);

  // The compiler may have unrolled a loop, so that one line makes several calls.
  std::map<std::pair<std::string, int>, warning::Leak> by_line;
  for (const CallStack* call : calls) {
    const SourceLine place = call->line();
    if (place.file.empty()) continue;
    for (const Allocation* allocation : by_call[*call]) {
      warning::Leak& leak = by_line[{place.file, place.line}];
      if (leak.allocations++ == 0) leak.array = allocation->region->array_name();
      leak.bytes += allocation->region->size;
      leak.pinned = allocation->region->kind == Region::Kind::Pinned;
    }
  }
  for (const auto& [place, leak] : by_line)
    send_message(Warning{leak, {place.first, place.second}});
}

void LeakCheck::report(size_t fewest_allocations) const {
  report_if(
      [&](const Allocations& allocations) { return allocations.size() >= fewest_allocations; });
}

void LeakCheck::report_repeats() const {
  constexpr size_t kRounds = 3;
  report_if([](const Allocations& allocations) {
    std::set<uint64_t> rounds;
    for (const Allocation* allocation : allocations) rounds.insert(allocation->round);
    rounds.erase(0);
    return rounds.size() == kRounds;
  });
}

void MemsetCheck::note_fill(Region& region, ByteRange range, int value, const CallStack& call) {
  region.has_odd_fill = false;
  if (!fits_in_a_byte(value)) {
    send_message(Warning{warning::MemsetValue{value, 0}, call.line()});
    return;
  }
  if (!looks_like_a_number(value)) return;
  const int element_size = element_size_in(call.text());
  if (element_size > 1)
    send_message(Warning{warning::MemsetValue{value, element_size}, call.line()});
  if (element_size > 0) return;
  region.has_odd_fill = true;
  odd_fills_.insert_or_assign(region.serial, Fill{range, value, call});
}

void MemsetCheck::note_use(const TouchedBytes& touched) {
  Region& region = *touched.region;
  if (!region.has_odd_fill) return;
  const Fill& fill = odd_fills_.at(region.serial);
  if (!touched.ranges.first_byte_in(fill.range)) return;
  region.has_odd_fill = false;
  if (touched.type != AccessType::Write && touched.element_size > 1)
    send_message(Warning{warning::MemsetValue{fill.value, touched.element_size}, fill.call.line()});
}

}  // namespace warplab::sim
