#include "simulator/checks/bounds.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace warplab::sim {
namespace {

// A GPU maps memory in pages of 2 MB, so a shorter overrun seldom faults.
constexpr int64_t kUnnoticedOverrun = 2 << 20;

std::string action(const Request& request) {
  constexpr std::array kVerbs{"reads", "writes", "updates"};
  return fmt::format("{} {}", kVerbs.at(static_cast<size_t>(request.intent)),
                     counted(request.size, "byte"));
}

const Region* region_near(Block& block, const Request& request, uint64_t address) {
  if (request.space == Space::Shared) return block.shared_array_near(address);
  if (request.space == Space::Local) return nullptr;
  if (address - kParameterAddress < kWindowSize) return &block.launch().parameters();
  return block.launch().memory().nearest(address);
}

std::string wild_advice(const Request& request, uint64_t address) {
  constexpr uint64_t kNearNull = 1 << 24;
  constexpr uint64_t kHostAddresses = 0x5000'0000'0000;
  if (request.space == Space::Shared) return "which is in no shared array. Check the index";
  if (address < kNearNull) {
    return "which is a null pointer plus an offset, or host memory. Check that cudaMalloc was "
           "called on this pointer, and succeeded";
  }
  if (address >= kHostAddresses && address >> 48U == 0) {
    return "which is host memory. A kernel needs a pointer from cudaMalloc or cudaMallocManaged, "
           "and so does any pointer inside a struct";
  }
  return "which is in no allocation. Check the pointer, and whether the index has overflowed";
}

std::string overrun_advice(const Block& block, const Region& region, int64_t offset) {
  if (region.freed) return ", which has been freed. Call cudaFree only after the last use";
  const std::vector<SharedArray>& arrays = block.program().shared_arrays;
  const bool dynamic = region.kind == Region::Kind::Shared && arrays.back().dynamic &&
                       region.base >> kSharedStretchBits == arrays.size();
  const std::string size = fmt::format(", which has {}", counted(region.size, "byte"));
  if (offset < 0) return size + ". That is before its start: guard the index from below too";
  if (dynamic)
    return size + ". Its size, in bytes, is the third argument in <<<grid, block, bytes>>>";
  if (region.kind == Region::Kind::Shared)
    return size + ". Check the array's size against the block's, halo included";
  return size +
         ". Guard the access for threads past the end, and check that the size was given in bytes";
}

}  // namespace

std::string describe_place(Launch& launch, const Region& region, int64_t offset, int element_size,
                           Finding& finding) {
  finding.array = launch.describe(region);
  finding.offset = offset;
  if (region.pitch > 0 && offset >= 0) {
    return fmt::format("offset {} (row {}, byte {}) of {}", offset, offset / region.pitch,
                       offset % region.pitch, finding.array);
  }
  if (element_size <= 1 || offset % element_size != 0)
    return fmt::format("offset {} of {}", offset, finding.array);
  return fmt::format("offset {} (element {}) of {}", offset, offset / element_size, finding.array);
}

void check_alignment(Warp& warp, const Request& request) {
  if (request.size == 1 ||
      (spread_from(0, request.address, request.lanes) & (request.size - 1U)) == 0)
    return;
  Block& block = warp.block();
  for_lanes(request.lanes, [&](int lane) {
    const uint64_t address = request.address[lane];
    if (address % request.size == 0) return;
    block.report(warp, lane, Kind::Misaligned, warp.site_of(*request.op), [&](Finding& finding) {
      const Region* region = region_near(block, request, address);
      const std::string place =
          region != nullptr
              ? describe_place(block.launch(), *region,
                               static_cast<int64_t>(address - region->base), 0, finding)
              : fmt::format("address {:#x}", address);
      finding.message = fmt::format(
          "{} at {}, which is {} past a multiple of {}. A wide access must start on a multiple of "
          "its "
          "size: align the array, its pitch and the index",
          action(request), place, address % request.size, request.size);
    });
  });
  throw Fault{Fault::Misaligned};
}

void report_stray(Warp& warp, const Request& request, int lane) {
  Block& block = warp.block();
  const uint64_t address = request.address[lane];
  const Region* region = region_near(block, request, address);
  const int64_t offset = region != nullptr ? static_cast<int64_t>(address - region->base) : 0;
  block.report(warp, lane, Kind::OutOfBounds, warp.site_of(*request.op), [&](Finding& finding) {
    finding.message = action(request) + " at ";
    // A host address differs from run to run, and the report must not.
    if (region == nullptr) {
      finding.message +=
          (address >> 44U >= 5 ? "an address " : fmt::format("address {:#x}, ", address)) +
          wild_advice(request, address);
    } else {
      finding.message +=
          describe_place(block.launch(), *region, offset, request.op->element_size, finding) +
          overrun_advice(block, *region, offset);
    }
  });
  if (region == nullptr || offset < -kUnnoticedOverrun ||
      offset > static_cast<int64_t>(region->size) + kUnnoticedOverrun) {
    throw Fault{Fault::IllegalAddress};
  }
}

void report_stray_local(Warp& warp, const Request& request, int lane) {
  warp.block().report(warp, lane, Kind::OutOfBounds, warp.site_of(*request.op),
                      [&](Finding& finding) {
                        finding.array = "a local array";
                        finding.message = action(request) +
                                          " outside its own local arrays. Check the index, and "
                                          "that no pointer outlives its function";
                      });
}

void report_local_atomic(Warp& warp, const Request& request, int lane) {
  warp.block().report(
      warp, lane, Kind::OutOfBounds, warp.site_of(*request.op), [&](Finding& finding) {
        finding.message =
            "applies an atomic to a local variable. Atomics work on global and shared memory only";
      });
  throw Fault{Fault::IllegalAddress};
}

Mask writable_lanes(Warp& warp, const Request& request, const Region& region, Mask lanes) {
  const bool read_only = region.read_only || region.kind == Region::Kind::Constant;
  if (!read_only && region.row_bytes == region.pitch) return lanes;
  Mask allowed = lanes;
  for_lanes(lanes, [&](int lane) {
    const uint64_t offset = request.address[lane] - region.base;
    if (!read_only && offset % region.pitch + request.size <= region.row_bytes) return;
    allowed &= ~lane_bit(lane);
    warp.block().report(
        warp, lane, Kind::OutOfBounds, warp.site_of(*request.op), [&](Finding& finding) {
          finding.message = fmt::format(
              "{} at {}, {}", action(request),
              describe_place(warp.block().launch(), region, static_cast<int64_t>(offset),
                             request.op->element_size, finding),
              read_only ? "which is read-only. Put results in the output or in scratch memory"
                        : fmt::format("whose rows end at byte {}. The padding must not be written: "
                                      "guard the store",
                                      region.row_bytes));
        });
  });
  return allowed;
}

}  // namespace warplab::sim
