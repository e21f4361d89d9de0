#include "simulator/trace/request_cost.hpp"

#include <set>

#include "model/gpu/banks.hpp"
#include "simulator/program/op.hpp"

namespace warplab::sim {

void work_out_cost(WarpRequest& request, uint32_t lanes, TraceAccess::Kind kind,
                   const TraceArray& array) {
  using Kind = TraceAccess::Kind;
  using ArraySpace = TraceArray::Space;
  if (lanes == 0 || kind == Kind::Fetch) return;
  LaneOffsets addresses{};
  std::set<int64_t> different;
  std::set<int64_t> sectors;
  for_lanes(lanes, [&](int lane) {
    addresses[lane] = array.alignment + request.offsets[lane];
    different.insert(addresses[lane]);
    sectors.insert(addresses[lane] / kSectorBytes);
  });
  const auto count = static_cast<int>(different.size());
  if (array.space == ArraySpace::Global) {
    request.cost = static_cast<int>(sectors.size());
    request.least_cost = (count * request.bytes + kSectorBytes - 1) / kSectorBytes;
  } else if (array.space == ArraySpace::Constant) {
    request.cost = count;
    request.least_cost = 1;
  } else if (array.space == ArraySpace::Shared && kind != Kind::Atomic) {
    const BankRequest on_banks{addresses, lanes, request.bytes, kind == Kind::Load};
    const BankCost cost = bank_cost(on_banks);
    request.cost = cost.wavefronts;
    request.least_cost = cost.fewest;
    request.lanes_per_phase = lanes_per_phase(on_banks);
  }
}

}  // namespace warplab::sim
