// Fills a trace's tables of names, lines and rows of values, so that each entry is stored once.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "model/trace/trace.hpp"

namespace warplab::sim {

class TraceTables {
 public:
  explicit TraceTables(Trace& trace) : trace_(trace) {}

  // Each returns the index of the entry.
  int name(const std::string& text);
  int line(const SourceLine& place);
  int row(const LaneValues& values);

 private:
  Trace& trace_;
  std::map<std::string, int> names_;
  std::map<std::pair<std::string, int>, int> lines_;
  std::unordered_map<std::string, int> rows_;  // by their bytes, since NaN is not equal to itself
};

}  // namespace warplab::sim
