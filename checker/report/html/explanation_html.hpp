// The parts of a page that say why a kernel is slow: causes, roofline, timeline and kernels.
#pragma once

#include <string>
#include <vector>

#include "judge/causes/cause.hpp"
#include "judge/performance/kernel_summary.hpp"
#include "report/html/prose_html.hpp"

namespace warplab {

class ExplanationHtml {
 public:
  ExplanationHtml(const Explanation& explanation, const DeviceProfile& device);

  // For the template explanation.html.
  Fields fields(Prose& prose) const;

  // The id of that line's row in a listing, or "" if no listing has it. If several do, it is the
  // row of `kernel`, or else that of the costliest kernel.
  std::string anchor(const std::string& file, int line, const std::string& kernel = "") const;

 private:
  Fields cause_fields(const Cause& cause, const std::string& label, Prose& prose) const;
  Fields kernel_fields(size_t number, Prose& prose) const;

  const Explanation& explanation_;
  const DeviceProfile& device_;
  std::vector<KernelSummary> kernels_;
  size_t listed_;  // how many of them get a section
};

// For the template place.html: a line of source code, which links to `anchor` if there is one.
Fields place_fields(const std::string& file, int line, const std::string& anchor = "");

}  // namespace warplab
