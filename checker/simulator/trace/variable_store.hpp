// The value of each variable in each lane of one warp, kept up to date from the markers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "simulator/trace/array_catalog.hpp"

namespace warplab::sim {

// A scope in one call of its function. Recursive calls differ in the base of their frame.
struct OpenScope {
  int scope = -1;
  uint32_t frame = 0;

  bool operator<(const OpenScope& other) const {
    return std::pair(scope, frame) < std::pair(other.scope, other.frame);
  }
};

class VariableStore {
 public:
  explicit VariableStore(const DebugTables& tables) : tables_(tables) { lane_scopes_.fill(-1); }

  // True if that gave a variable a new value.
  bool apply(Warp& warp, const Op& op, const Marker& marker);

  // The variables that code on that line, in those scopes, can name. Outer ones come first.
  std::vector<std::pair<std::string, LaneValues>> read(Warp& warp,
                                                       const std::set<OpenScope>& scopes, int line,
                                                       ArrayCatalog& arrays) const;

 private:
  struct Held {
    PerLane<uint64_t> bits{};
    Mask known = 0;
    Mask is_address = 0;  // in these lanes, `bits` says where the value is stored
  };

  void enter_scope(Warp& warp, int scope);
  bool is_within(int scope, int outer) const;
  static std::optional<uint64_t> read_field(Warp& warp, int lane, const Held& held,
                                            const DebugVariable& variable, const TypeField& field);

  const DebugTables& tables_;
  std::map<std::pair<int, uint32_t>, Held> held_;  // by variable and frame
  PerLane<int> lane_scopes_{};                     // where each lane last ran
};

}  // namespace warplab::sim
