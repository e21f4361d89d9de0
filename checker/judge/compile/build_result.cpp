#include "judge/compile/build_result.hpp"

#include "support/error.hpp"

namespace warplab {

const fs::path& BuildResult::required(const fs::path& source) const {
  if (diagnostics.stopped)
    throw Error("compiling {} took too much time or memory", display_path(source));
  if (!ok()) throw Error("{} does not compile:\n{}", display_path(source), diagnostics.output);
  return product;
}

}  // namespace warplab
