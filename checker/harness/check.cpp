#include "harness/check.hpp"

#include "compile/module.hpp"
#include "harness/on_gpu.hpp"
#include "support/text.hpp"

namespace warplab {

CheckResult check(const Lab& lab, const Source& source, const CheckOptions& options) {
  CheckResult result;
  result.lab = lab.name;
  result.file = source.path.string();
  result.source_hash = content_hash(source.text);
  result.seed = options.seed;
  check_on_gpu(lab, source, options, result);
  for (Finding& finding : result.findings) {
    if (!finding.file.empty()) continue;
    finding.file = result.file;
    finding.line = launch_line(source);
  }
  return result;
}

}  // namespace warplab
