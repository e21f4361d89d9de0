// Work as a value, and graphs of it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "model/findings/finding.hpp"
#include "simulator/host/host_lines.hpp"

namespace warplab::sim {

struct Context;

// One copy, launch or the like, whose arguments have been checked. It can run any number of times.
struct Task {
  Work work = Work::Host;  // which here means that there is nothing to do
  std::function<void(Context&)> run;
  CallStack call = CallStack::here();
};

struct Graph {
  struct Node {
    Task task;
    std::set<uint64_t> after;  // the nodes that must end first
    std::shared_ptr<const Graph> child;
  };

  std::map<uint64_t, Node> nodes;  // by handle, which is the order in which they were added
};

// A graph that streams are adding their work to, instead of running it.
struct Capture {
  Graph graph;
  uint64_t origin = 0;  // the number of the stream that began it
  bool forbids_allocation = true;
  bool invalidated = false;
  bool ended = false;
};

// A place in a capture: the nodes that the next one there must wait for.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::set<uint64_t> after;

  bool is_active() const { return capture && !capture->ended; }
};

}  // namespace warplab::sim
