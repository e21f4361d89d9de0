#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "simulator/program/op.hpp"

namespace warplab::sim {

enum class Kind : uint8_t {
  OutOfBounds,
  Misaligned,
  Race,
  Uninitialized,
  BarrierDivergence,
  WarpMask,
  NoProgress
};

const char* name_of(Kind kind);

// A thread, at a line.
struct Party {
  Site site = 0;
  uint64_t block = 0;
  int thread = 0;
};

struct Finding {
  Kind kind;
  Party party;
  std::string message;  // goes on from the thread's name
  std::optional<Party> other;
  std::string array;
  std::optional<int64_t> offset;
  uint64_t count = 0;
  Site excusable_load = 0;  // see Findings::excuse_load
};

// One launch's findings, a line each.
class Findings {
 public:
  // Counts it, and returns it to be described if it is the first of its kind at those lines.
  Finding* note(Kind kind, const Party& party, Site other);

  // A plain load that only seeds an atomicCAS loop, or saves an atomicMax, may race with atomics.
  void excuse_load(Site site) { excused_loads_.insert(site); }

  // In the order found, without those that are only the consequence of another.
  std::vector<Finding> causes() const;

 private:
  std::vector<Finding> all_;
  std::map<std::tuple<Kind, Site, Site>, size_t> index_;
  std::set<Site> excused_loads_;
};

}  // namespace warplab::sim
