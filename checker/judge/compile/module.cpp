#include "judge/compile/module.hpp"

#include <fmt/format.h>

#include "judge/compile/gpu_target.hpp"
#include "judge/compile/lab_loader.hpp"
#include "model/lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

CompileOptions lab_options(const Lab& lab, std::vector<std::string> flags,
                           const Confinement* sandbox) {
  return {std::move(flags), {lab_folder(lab), course_folder() / "common"}, {}, sandbox};
}

void find_undefined_functions(const Lab& lab, Diagnostics& diagnostics) {
  diagnostics.undefined_functions = undefined_names(diagnostics.output);
  for (const std::string& name : diagnostics.undefined_functions) {
    if (starts_with(name, "prepare(") || starts_with(name, "launch("))
      diagnostics.declaring_header = lab_folder(lab) / "problem.hpp";
  }
}

// Only the published solutions may include one another. Empty if the file includes none.
fs::path included_solution(const Source& source, const BuildResult& object) {
  const fs::path solutions = course_folder() / "solutions";
  if (is_within(source.path, solutions)) return {};
  for (const fs::path& header : object.includes) {
    if (is_within(header, solutions)) return header;
  }
  return {};
}

BuildResult build_module(const Lab& lab, const Source& source, const CompileOptions& options,
                         const std::vector<std::string>& libraries) {
  BuildResult object = compile(source, options);
  if (!object.ok()) return object;
  BuildResult refused;
  refused.diagnostics.included_solution = included_solution(source, object);
  if (!refused.diagnostics.included_solution.empty()) return refused;
  BuildResult module = link_module(lab, object.product, libraries, options.sandbox);
  if (!module.ok()) return module;
  object.product = module.product;
  return object;
}

}  // namespace

BuildResult link_module(const Lab& lab, const fs::path& object, std::vector<std::string> libraries,
                        const Confinement* sandbox) {
  libraries.insert(libraries.end(), {"-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic"});
  const fs::path driver = driver_object(lab);
  BuildResult module =
      link({object, sandbox != nullptr ? sandbox->share(driver) : driver}, libraries, sandbox);
  if (!module.ok()) find_undefined_functions(lab, module.diagnostics);
  return module;
}

BuildResult build_for_gpu(const Lab& lab, const Source& source, int capability,
                          const std::vector<std::string>& libraries, const Confinement* sandbox) {
  const std::vector<std::string> flags{
      gpu_target_flag(capability), "-c", "-O3", "-lineinfo", "--extended-lambda",
      "-Xcompiler=-fPIC"};
  return build_module(lab, source, lab_options(lab, flags, sandbox), libraries);
}

BuildResult build_for_simulator(const Lab& lab, const Source& source, const Confinement* sandbox) {
  CompileOptions options = lab_options(lab, simulator_flags(), sandbox);
  options.keep_fat_binary = sandbox != nullptr;
  return build_module(lab, source, options, {});
}

BuildResult build_debug_ptx(const Lab& lab, const Source& source, const Confinement* sandbox) {
  return compile(source, lab_options(lab, debug_ptx_flags(), sandbox));
}

BuildResult build_portable_object(const Lab& lab, const Source& source) {
  std::vector<std::string> flags = portable_target_flags();
  flags.insert(flags.end(),
               {"--no-compress", "-c", "-O3", "--extended-lambda", "-Xcompiler=-fPIC"});
  return compile(source, lab_options(lab, flags, nullptr));
}

int launch_line(const Source& source) {
  const std::vector<std::string> lines = split(source.text, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (contains(lines[i], "void launch(")) return static_cast<int>(i) + 1;
  }
  return 1;
}

}  // namespace warplab
