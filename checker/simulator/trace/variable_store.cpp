#include "simulator/trace/variable_store.hpp"

#include <algorithm>
#include <tuple>

#include "simulator/trace/peek.hpp"

namespace warplab::sim {

bool VariableStore::is_within(int scope, int outer) const {
  while (scope > outer) scope = tables_.scopes[scope].parent;
  return scope == outer;
}

// The variables of an earlier pass through the scope are gone, except in lanes that are still in
// it.
void VariableStore::enter_scope(Warp& warp, int scope) {
  Mask still_inside = 0;
  for_lanes(~warp.active(), [&](int lane) {
    if (is_within(lane_scopes_[lane], scope)) still_inside |= lane_bit(lane);
  });
  for (const int variable : tables_.scopes[scope].variables)
    held_[{variable, warp.frame_base()}].known &= still_inside;
}

bool VariableStore::apply(Warp& warp, const Op& op, const Marker& marker) {
  using Kind = Marker::Kind;
  const Mask active = warp.active();
  if (marker.kind == Kind::Line)
    for_lanes(active, [&](int lane) { lane_scopes_[lane] = marker.subject; });
  if (marker.kind == Kind::EnterScope) enter_scope(warp, marker.subject);
  if (marker.kind == Kind::Line || marker.kind == Kind::EnterScope) return false;

  Held& held = held_[{marker.subject, warp.frame_base()}];
  const Held before = held;
  held.known &= ~active;
  if (marker.kind == Kind::Unknown) return false;
  const bool is_address = marker.kind == Kind::Address;
  held.is_address = is_address ? held.is_address | active : held.is_address & ~active;
  const DebugVariable& variable = tables_.variables[marker.subject];
  const bool is_narrow = !is_address && !variable.is_reference && variable.layout.size < 8;
  const uint64_t own_bits =
      is_narrow ? (uint64_t{1} << (8 * variable.layout.size)) - 1 : ~uint64_t{0};
  for_lanes(active, [&](int lane) {
    if (warp.garbage().any() && (warp.garbage().bits_of(op.in[0], lane) & own_bits) != 0) return;
    uint64_t bits = warp.input(op, 0, lane) & own_bits;
    // The name of a function's frame gives an address in local memory, and not a generic one.
    if (is_address) bits += marker.offset + (bits < kWindowSize ? kLocalWindow : 0);
    held.bits[lane] = bits;
    held.known |= lane_bit(lane);
  });
  return !is_address && std::tie(held.bits, held.known) != std::tie(before.bits, before.known);
}

std::optional<uint64_t> VariableStore::read_field(Warp& warp, int lane, const Held& held,
                                                  const DebugVariable& variable,
                                                  const TypeField& field) {
  std::optional<uint64_t> bits = held.bits[lane];
  const bool is_address = has_lane(held.is_address, lane);
  if (!is_address && !variable.is_reference)
    return field.offset < 8 ? std::optional(*bits >> (8 * field.offset)) : std::nullopt;
  if (is_address && variable.is_reference) bits = peek(warp, lane, *bits, 8);
  return bits ? peek(warp, lane, *bits + field.offset, field.size) : std::nullopt;
}

std::vector<std::pair<std::string, LaneValues>> VariableStore::read(
    Warp& warp, const std::set<OpenScope>& scopes, int line, ArrayCatalog& arrays) const {
  // An inner scope's variables have higher numbers, and hide outer ones of the same name.
  std::map<std::string, std::pair<int, uint32_t>> by_name;
  for (const OpenScope& open : scopes) {
    for (int index = open.scope; index >= 0; index = tables_.scopes[index].parent) {
      const DebugScope& scope = tables_.scopes[index];
      for (const int variable : scope.variables) {
        if (tables_.variables[variable].line > line) continue;
        std::pair<int, uint32_t>& chosen = by_name[tables_.variables[variable].name];
        chosen = std::max(chosen, {variable, open.frame});
      }
      if (scope.is_function && !scope.function.empty()) break;
    }
  }
  std::set<std::tuple<int, int, uint32_t>> in_order;
  for (const auto& [name, key] : by_name)
    in_order.emplace(tables_.variables[key.first].line, key.first, key.second);

  std::vector<std::pair<std::string, LaneValues>> values;
  for (const auto& [declared, index, frame] : in_order) {
    const DebugVariable& variable = tables_.variables[index];
    const auto held = held_.find({index, frame});
    for (const TypeField& field : variable.layout.fields) {
      LaneValues& row = values.emplace_back(variable.name + field.suffix, LaneValues()).second;
      for_lanes(held != held_.end() ? held->second.known : 0, [&](int lane) {
        if (const auto bits = read_field(warp, lane, held->second, variable, field))
          row[lane] = arrays.value_of(field, *bits, warp.block());
        arrays.offer_name(row[lane], values.back().first);
      });
    }
  }
  return values;
}

}  // namespace warplab::sim
