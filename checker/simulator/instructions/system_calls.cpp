// The device functions that the driver supplies: printf, assert, malloc and free.
#include <fmt/format.h>

#include <cstdio>

#include "simulator/instructions/families.hpp"
#include "simulator/machine/memory_access.hpp"

namespace warplab::sim {
namespace {

// One lane's view of the call.
class Caller {
 public:
  Caller(Warp& warp, const Op& op, int lane) : warp_(warp), op_(op), lane_(lane) {}

  Warp& warp() const { return warp_; }
  Block& block() const { return warp_.block(); }
  Site site() const { return warp_.site_of(op_); }
  int lane() const { return lane_; }

  uint64_t argument(size_t index) const {
    const Span span = warp_.call_of(op_).arguments.at(index);
    return read(kLocalWindow + warp_.frame_base() + span.offset, static_cast<int>(span.size), true);
  }

  void give(uint64_t value) const {
    for (const Span span : warp_.call_of(op_).results) {
      Request request{&op_, AccessType::Write, Space::Local,
                      static_cast<int>(std::min(span.size, 8U)), lane_bit(lane_)};
      request.address[lane_] = warp_.frame_base() + span.offset;
      Payload payload;
      std::memcpy(payload.of(lane_, request.size), &value, request.size);
      warp_.local().write(request, request.lanes, payload);
    }
  }

  uint64_t read(uint64_t address, int size, bool in_frame = false) const {
    Op access = op_;
    access.in_frame = in_frame;
    return read_scalar(warp_, access, lane_, address, size);
  }

  std::string text_at(uint64_t address, size_t longest = 1 << 16) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < longest) {
      const auto next = static_cast<char>(read(address + text.size(), 1));
      if (next == 0) break;
      text += next;
    }
    return text;
  }

 private:
  Warp& warp_;
  const Op& op_;
  int lane_;
};

template <class T>
std::string formatted(const std::string& specification, T value) {
  const int size = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(std::max(size, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

class Formatter {
 public:
  explicit Formatter(const Caller& caller) : caller_(caller), next_(caller.argument(1)) {}

  std::string format(const std::string& pattern) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      const size_t end =
          pattern[at] == '%' ? pattern.find_first_not_of("#0- +123456789.*hlzjt", at + 1) : at;
      if (end == at || end == std::string::npos) {
        text += pattern[at];
        continue;
      }
      text += convert(pattern.substr(at, end - at), pattern[end]);
      at = end;
    }
    return text;
  }

  uint64_t arguments_used() const { return used_; }

 private:
  uint64_t take(int size) {
    next_ = round_up(next_, size) + size;
    ++used_;
    return caller_.read(next_ - size, size);
  }

  std::string convert(const std::string& given, char conversion) {
    const auto among = [&](std::string_view set) {
      return set.find(conversion) != std::string_view::npos;
    };
    if (!among("diouxXcpsfFeEgGaA")) return conversion == '%' ? "%" : given + conversion;
    std::string flags;
    bool wide = false;
    for (const char c : given) {
      if (c == '*') {
        flags += std::to_string(static_cast<int32_t>(take(4)));
      } else if (std::string_view("lzjt").find(c) != std::string_view::npos) {
        wide = true;
      } else if (c != 'h' || among("diouxX")) {
        flags += c;
      }
    }
    if (among("fFeEgGaA")) return formatted(flags + conversion, bit_cast<double>(take(8)));
    if (conversion == 'p') return formatted(flags + conversion, bit_cast<void*>(take(8)));
    if (conversion == 's') {
      const size_t point = flags.find('.');
      const size_t longest =
          point == std::string::npos ? 1 << 16 : std::strtoul(&flags[point + 1], nullptr, 10);
      return formatted(flags + conversion, caller_.text_at(take(8), longest).c_str());
    }
    if (wide && conversion != 'c') return formatted(flags + "ll" + conversion, take(8));
    return formatted(flags + conversion, static_cast<uint32_t>(take(4)));
  }

  const Caller& caller_;
  uint64_t next_;
  uint64_t used_ = 0;
};

void print(const Caller& caller) {
  Formatter formatter(caller);
  const std::string text = formatter.format(caller.text_at(caller.argument(0)));
  caller.block().launch().print(caller.block().index(), text);
  caller.give(formatter.arguments_used());
}

void allocate(const Caller& caller) {
  constexpr uint64_t kOverhead = 16;
  Launch& launch = caller.block().launch();
  launch.require_last_attempt();
  Device& device = launch.device();
  const uint64_t size = caller.argument(0);
  const bool fits =
      size <= device.heap_size && device.heap_used + size + kOverhead <= device.heap_size;
  Region* region = fits ? device.memory.allocate(size, Region::Kind::Heap) : nullptr;
  if (region != nullptr) {
    device.heap_used += size;
    region->name = {ArrayName::Kind::DeviceHeap, "", launch.program().sites[caller.site()]};
  }
  caller.give(region != nullptr ? region->base : 0);
}

void release(const Caller& caller) {
  Launch& launch = caller.block().launch();
  launch.require_last_attempt();
  const uint64_t address = caller.argument(0);
  Region* region = launch.memory().find(address, 0);
  if (region != nullptr && region->kind == Region::Kind::Heap && region->base == address) {
    launch.device().heap_used -= region->size;
    launch.memory().release(*region);
  } else if (address != 0) {
    caller.block().report(
        caller.warp(), caller.lane(), FindingKind::OutOfBounds, caller.site(),
        [](LaunchFinding& finding) { finding.details = finding::Simple::BadFreeOnDevice; });
  }
}

template <void (*Function)(const Caller&)>
void for_callers(Warp& warp, const Op& op) {
  for_lanes(warp.active(), [&](int lane) { Function(Caller(warp, op, lane)); });
}

void fail_assertion(Warp& warp, const Op& op) {
  const Block& block = warp.block();
  std::string text;
  for_lanes(warp.active(), [&](int lane) {
    const Caller caller(warp, op, lane);
    const Dim3 place = block.shape().grid.at(block.index());
    const Dim3 thread = block.shape().block.at(warp.thread(lane));
    text += fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                        caller.text_at(caller.argument(1)), caller.argument(2),
                        caller.text_at(caller.argument(3)), place.x, place.y, place.z, thread.x,
                        thread.y, thread.z, caller.text_at(caller.argument(0)));
  });
  throw Fault{Fault::Assert, warp.site_of(op), {}, text};
}

}  // namespace

Handler system_call_named(const std::string& name) {
  if (name == "vprintf") return for_callers<print>;
  if (name == "malloc") return for_callers<allocate>;
  if (name == "free") return for_callers<release>;
  return name == "__assertfail" ? fail_assertion : nullptr;
}

}  // namespace warplab::sim
