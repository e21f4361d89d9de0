// The temporary folder through which the checker asks a simulated process for a trace, and gets it.
// Both sides are from the same build, so the files have no version.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/trace/trace.hpp"
#include "model/trace/trace_request.hpp"
#include "support/files.hpp"

namespace warplab {

class TraceFiles {
 public:
  explicit TraceFiles(fs::path folder) : folder_(std::move(folder)) {}

  void write_request(const TraceRequest& request) const;
  TraceRequest read_request() const;

  // The kernel of each launch so far.
  void add_launch(const std::string& kernel) const;
  std::vector<std::string> read_launches() const;

  // A later trace replaces an earlier one.
  void write_trace(const Trace& trace) const;
  std::optional<Trace> read_trace() const;

 private:
  fs::path folder_;
};

}  // namespace warplab
