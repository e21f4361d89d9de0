// What tracing a lab and tracing a program have in common: the request, and what comes back.
#pragma once

#include <vector>

#include "judge/results/trace_result.hpp"
#include "model/trace/trace_files.hpp"

namespace warplab {

// The finding to open the trace at: the first that names a thread, or else a kernel. Null if none
// do.
const Finding* finding_to_trace(const std::vector<Finding>& findings);

class TraceSession {
 public:
  explicit TraceSession(const TraceRequest& request);

  // For SimulatorSetup::trace_folder.
  const fs::path& folder() const { return folder_.path(); }

  // Call it when the process has ended. `result` has the findings of the first run, and gets the
  // trace and its findings. Throws Error if the user chose something that does not exist.
  void collect(TraceResult& result) const;

 private:
  TraceChoice choice_;
  TemporaryFolder folder_;
  TraceFiles files_{folder_.path()};
};

}  // namespace warplab
