#include "judge/causes/agreement.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

namespace warplab {
namespace {

// What a piece of advice asks for: 1 is more, -1 is less, and 0 is no change.
struct Direction {
  int values_per_thread = 0;  // and so fewer threads, with more registers each
  int shared_memory = 0;
};

Direction direction_of(const Cause& found) {
  if (const auto* low = std::get_if<cause::LowOccupancy>(&found.details)) {
    return {low->limited_by == Occupancy::Limit::Registers ? -1 : 0,
            low->limited_by == Occupancy::Limit::SharedMemory ? -1 : 0};
  }
  if (const auto* spills = std::get_if<cause::Spills>(&found.details))
    return {spills->fix == cause::Spills::Fix::FewerValues ? -1 : 0};
  if (const auto* many = std::get_if<cause::TooManyInstructions>(&found.details))
    return {many->fix == cause::TooManyInstructions::Fix::MoreWorkPerThread ? 1 : 0};
  switch (found.kind) {
    case CauseKind::LowOccupancy:  // the grid is too small
    case CauseKind::Imbalance:
      return {-1};
    case CauseKind::NarrowAccesses:
    case CauseKind::SerialLoads:
      return {1};
    case CauseKind::RepeatedLoads:
    case CauseKind::SharedLoads:
    case CauseKind::CostlyTile:
    case CauseKind::Barriers:
      return {1, 1};
    case CauseKind::ConstantReplays:
    case CauseKind::LocalMemory:
    case CauseKind::ExtraPasses:
      return {0, 1};
    default:
      return {};
  }
}

// The instances of a template share their source, so an edit to one changes them all.
bool share_their_source(const Cause& a, const Cause& b) {
  return a.kernel.substr(0, a.kernel.find('<')) == b.kernel.substr(0, b.kernel.find('<'));
}

bool asks_for_more_registers(const Cause& found) {
  const auto* spills = std::get_if<cause::Spills>(&found.details);
  return spills != nullptr && spills->fix != cause::Spills::Fix::FewerValues;
}

// A costly tile may be removed or put to more use. The former would undo advice on using it.
void keep_tile_if_used(Cause& tile_cause, const Cause& other) {
  auto* tile = std::get_if<cause::CostlyTile>(&tile_cause.details);
  if (tile != nullptr && share_their_source(tile_cause, other) &&
      (other.kind == CauseKind::BankConflicts || direction_of(other).shared_memory > 0))
    tile->may_be_removed = false;
}

}  // namespace

bool give_opposite_advice(const Cause& a, const Cause& b) {
  const Direction first = direction_of(a);
  const Direction second = direction_of(b);
  const auto contest_registers = [](const Cause& more, const Cause& fewer) {
    return asks_for_more_registers(more) &&
           std::holds_alternative<cause::LowOccupancy>(fewer.details);
  };
  return share_their_source(a, b) && (first.values_per_thread * second.values_per_thread < 0 ||
                                      first.shared_memory * second.shared_memory < 0 ||
                                      contest_registers(a, b) || contest_registers(b, a));
}

void offer_cause(Explanation& explanation, Cause cause) {
  const auto opposes = [&](const Cause& other) { return give_opposite_advice(cause, other); };
  std::vector<Cause>& major = explanation.causes;
  std::vector<Cause>& minor = explanation.minor_causes;
  if (std::any_of(major.begin(), major.end(), opposes) ||
      std::any_of(minor.begin(), minor.end(), opposes))
    return;
  for (std::vector<Cause>* shown : {&major, &minor}) {
    for (Cause& other : *shown) {
      keep_tile_if_used(cause, other);
      keep_tile_if_used(other, cause);
    }
  }
  (major.size() < kCausesShown ? major : minor).push_back(std::move(cause));
}

}  // namespace warplab
