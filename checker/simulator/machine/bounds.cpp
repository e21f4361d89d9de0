#include "simulator/machine/bounds.hpp"
#include <sys/mman.h>
#include <unistd.h>

namespace warplab::sim {
namespace {

// A GPU maps memory in pages of 2 MB, so a shorter overrun seldom faults.
constexpr int64_t kUnnoticedOverrun = 2 << 20;
// The furthest that an index is likely to step off an array's start, as when it looks a row back.
constexpr uint64_t kLongestStep = 1 << 20;

MemoryAccess access_of(const Request& request) { return {request.type, request.size}; }

const Region* region_near(Block& block, const Request& request, uint64_t address) {
  if (request.space == Space::Shared) return block.shared_array_near(address);
  if (request.space == Space::Local) return nullptr;
  if (address - kParameterAddress < kWindowSize) return &block.launch().parameters();
  return block.launch().memory().nearest(address);
}

// Where the host's memory lies depends on its processor and kernel.
bool is_mapped_on_host(uint64_t address) {
  const uint64_t page = sysconf(_SC_PAGESIZE);
  return msync(bit_cast<void*>(address / page * page), 1, MS_ASYNC) == 0;
}

finding::WildAddress wild_address(const Request& request, uint64_t address) {
  using Reason = finding::WildAddress::Reason;
  constexpr uint64_t kNearNull = 1 << 24;
  constexpr uint64_t kHostAddresses = 0x5000'0000'0000;
  finding::WildAddress wild{access_of(request), Reason::NoAllocation};
  const bool high = address >= kHostAddresses;
  const bool on_host =
      (high && address >> 48U == 0) || (address >> 32U != 0 && is_mapped_on_host(address));
  // A host address differs from run to run, and the report must not.
  if (!high && !on_host) wild.address = address;
  if (request.space == Space::Shared) {
    wild.reason = Reason::NoSharedArray;
  } else if (address < kNearNull) {
    wild.reason = Reason::NearNull;
  } else if (on_host) {
    wild.reason = Reason::HostMemory;
  }
  return wild;
}

finding::OutsideArray::Reason why_outside(const Block& block, const Op& op, const Region& region,
                                          int64_t offset) {
  using Reason = finding::OutsideArray::Reason;
  if (region.freed) return Reason::Freed;
  const std::vector<SharedArray>& arrays = block.program().shared_arrays;
  const bool dynamic = region.kind == Region::Kind::Shared && arrays.back().dynamic &&
                       region.base >> kSharedStretchBits == arrays.size();
  if (dynamic && offset >= 0) return Reason::PastDynamicShared;
  if (op.in_fragment) return Reason::Fragment;
  if (offset < 0) {
    // Would the index be in range if it had not wrapped at that many bits?
    const auto fits_with = [&](unsigned bits, int64_t element_size) {
      const int64_t whole_turn = element_size << bits;
      return offset >= -whole_turn / 2 && region.holds(region.base + offset + whole_turn, 1);
    };
    if (op.index_source == IndexSource::SignedByte && fits_with(8, op.size))
      return Reason::SignedByte;
    const bool far = offset < -static_cast<int64_t>(kLongestStep);
    if (far && (fits_with(32, op.size) || fits_with(32, 1))) return Reason::Overflow;
  }
  if (op.index_source != IndexSource::Arithmetic) return Reason::IndexFromMemory;
  return offset < 0 ? Reason::BeforeStart : Reason::PastEnd;
}

template <class Describe>
void report_out_of_bounds(Warp& warp, const Request& request, int lane, Describe describe) {
  warp.block().report(warp, lane, FindingKind::OutOfBounds, warp.site_of(*request.op), describe);
}

}  // namespace

ArrayOffset offset_in(const Region& region, uint64_t address, int element_size) {
  return {region.array_name(), static_cast<int64_t>(address - region.base), element_size,
          region.pitch};
}

void check_alignment(Warp& warp, const Request& request) {
  if (request.size == 1 ||
      (spread_from(0, request.address, request.lanes) & (request.size - 1U)) == 0)
    return;
  Block& block = warp.block();
  for_lanes(request.lanes, [&](int lane) {
    const uint64_t address = request.address[lane];
    if (address % request.size == 0) return;
    block.report(warp, lane, FindingKind::Misaligned, warp.site_of(*request.op),
                 [&](LaunchFinding& finding) {
                   finding.details = finding::Misaligned{access_of(request), address};
                   if (const Region* region = region_near(block, request, address))
                     finding.memory = offset_in(*region, address, 0);
                 });
    block.notify(&Observer::on_stray, warp, request, lane_bit(lane),
                 region_near(block, request, address));
  });
  throw Fault{Fault::Misaligned};
}

void report_stray(Warp& warp, const Request& request, int lane) {
  Block& block = warp.block();
  const uint64_t address = request.address[lane];
  const Region* region = region_near(block, request, address);
  // An unsigned index that went below zero is nearly 2^32 elements too large.
  const uint64_t unwrapped = address - (uint64_t{request.op->element_size} << 32U);
  const Region* before_wrap = region_near(block, request, unwrapped);
  const bool wrapped = request.space == Space::Global && before_wrap != nullptr &&
                       before_wrap->base - unwrapped <= std::min(before_wrap->size, kLongestStep) &&
                       before_wrap->base != unwrapped;
  if (wrapped) region = before_wrap;
  block.notify(&Observer::on_stray, warp, request, lane_bit(lane), region);
  if (region == nullptr) {
    report_out_of_bounds(warp, request, lane, [&](LaunchFinding& finding) {
      finding.details = wild_address(request, address);
    });
    throw Fault{Fault::IllegalAddress};
  }

  const auto offset = static_cast<int64_t>(address - region->base);
  LaunchFinding& finding = block.launch().note_finding(
      FindingKind::OutOfBounds, warp.site_of(*request.op), 0, block.index(), warp.thread(lane));
  using Reason = finding::OutsideArray::Reason;
  if (finding.count == 1) {
    const Reason reason = why_outside(block, *request.op, *region, offset);
    finding.details =
        finding::OutsideArray{access_of(request), wrapped ? Reason::UnsignedBelowZero : reason,
                              region->size, offset, static_cast<int>(block.shape().block.count())};
    finding.memory = offset_in(*region, address, request.op->element_size);
  }
  auto* outside = std::get_if<finding::OutsideArray>(&finding.details);
  if (outside != nullptr && outside->array_bytes == region->size)
    outside->furthest_offset = std::max(outside->furthest_offset, offset);
  if (offset < -kUnnoticedOverrun ||
      offset > static_cast<int64_t>(region->size) + kUnnoticedOverrun)
    throw Fault{Fault::IllegalAddress};
}

void report_stray_local(Warp& warp, const Request& request, int lane) {
  report_out_of_bounds(warp, request, lane, [&](LaunchFinding& finding) {
    finding.details =
        finding::WildAddress{access_of(request), finding::WildAddress::Reason::NoLocalArray};
    finding.memory = ArrayOffset{{ArrayName::Kind::Local}};
  });
}

void report_local_atomic(Warp& warp, const Request& request, int lane) {
  report_out_of_bounds(warp, request, lane, [](LaunchFinding& finding) {
    finding.details = finding::Simple::AtomicOnLocal;
  });
  throw Fault{Fault::IllegalAddress};
}

Mask writable_lanes(Warp& warp, const Request& request, const Region& region, Mask lanes) {
  const bool read_only = region.read_only || region.kind == Region::Kind::Constant;
  if (!read_only && region.row_bytes == region.pitch) return lanes;
  Mask allowed = lanes;
  // In the usual case the lanes are in one row, and one division finds where it starts.
  const uint64_t first = request.address[first_lane(lanes)] - region.base;
  const uint64_t row = read_only ? 0 : first - first % region.pitch;
  for_lanes(lanes, [&](int lane) {
    const uint64_t offset = request.address[lane] - region.base;
    const uint64_t within =
        read_only || offset - row < region.pitch ? offset - row : offset % region.pitch;
    if (!read_only && within + request.size <= region.row_bytes) return;
    allowed &= ~lane_bit(lane);
    report_out_of_bounds(warp, request, lane, [&](LaunchFinding& finding) {
      finding.details =
          finding::ProtectedStore{access_of(request), read_only ? 0 : region.row_bytes};
      finding.memory = offset_in(region, request.address[lane], request.op->element_size);
    });
  });
  if (allowed != lanes)
    warp.block().notify(&Observer::on_stray, warp, request, lanes & ~allowed, &region);
  return allowed;
}

}  // namespace warplab::sim
