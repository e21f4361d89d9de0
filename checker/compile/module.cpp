#include "compile/module.hpp"

#include <fmt/format.h>

#include "lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

CompileOptions lab_options(const Lab& lab, std::vector<std::string> flags, const Sandbox* sandbox) {
  return {std::move(flags), {lab_folder(lab), course_folder() / "common"}, {}, sandbox};
}

// The linker's complaint, in the student's terms.
std::string explain_link_failure(const Lab& lab, const std::string& output) {
  const std::vector<std::string> missing = undefined_names(output);
  if (missing.empty()) return output;
  std::string text;
  bool lab_function = false;
  for (const std::string& name : missing) {
    text += fmt::format("The file does not define {}\n", name);
    lab_function |= starts_with(name, "prepare(") || starts_with(name, "launch(");
  }
  if (!lab_function) return text;
  return text + fmt::format("Keep the names and parameters exactly as {} declares them.\n",
                            display_path(lab_folder(lab) / "problem.hpp"));
}

// Only the published solutions may include one another.
std::string borrowed_solution(const Source& source, const Built& object) {
  const fs::path solutions = course_folder() / "solutions";
  if (is_within(source.path, solutions)) return "";
  for (const fs::path& header : object.includes) {
    if (is_within(header, solutions)) {
      return fmt::format("The file includes {}, which is a published solution.\n",
                         display_path(header));
    }
  }
  return "";
}

Built build_module(const Lab& lab, const Source& source, const std::vector<std::string>& flags,
                   const std::vector<std::string>& libraries, const Sandbox* sandbox) {
  Built object = compile(source, lab_options(lab, flags, sandbox));
  if (!object.ok()) return object;
  if (std::string refusal = borrowed_solution(source, object); !refusal.empty()) {
    return {{}, std::move(refusal)};
  }
  Built module = link_module(lab, object.product, libraries, sandbox);
  if (!module.ok()) return module;
  return {module.product, object.diagnostics, object.includes};
}

std::string machine_code_for(int capability) {
  return fmt::format("-gencode=arch=compute_{0},code=sm_{0}", capability);
}

}  // namespace

Built link_module(const Lab& lab, const fs::path& object, std::vector<std::string> libraries,
                  const Sandbox* sandbox) {
  libraries.insert(libraries.end(), {"-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic"});
  Built module = link({object, tools_folder() / "drivers" / (lab.name + ".o")}, libraries, sandbox);
  if (!module.ok()) module.diagnostics = explain_link_failure(lab, module.diagnostics);
  return module;
}

Built build_for_gpu(const Lab& lab, const Source& source, int capability,
                    const std::vector<std::string>& libraries, const Sandbox* sandbox) {
  return build_module(lab, source,
                      {machine_code_for(capability), "-c", "-O3", "-lineinfo", "--extended-lambda",
                       "-Xcompiler=-fPIC"},
                      libraries, sandbox);
}

Built build_for_simulator(const Lab& lab, const Source& source, const Sandbox* sandbox) {
  return build_module(lab, source, simulator_flags(), {}, sandbox);
}

Built build_debug_ptx(const Lab& lab, const Source& source, const Sandbox* sandbox) {
  return compile(source, lab_options(lab, debug_ptx_flags(), sandbox));
}

Built build_portable_object(const Lab& lab, const Source& source) {
  // Machine code runs on later GPUs of its family, and the driver compiles the PTX for later ones.
  return compile(source,
                 lab_options(lab,
                             {machine_code_for(75), machine_code_for(80),
                              "-gencode=arch=compute_90,code=[compute_90,sm_90]", "--no-compress",
                              "-c", "-O3", "--extended-lambda", "-Xcompiler=-fPIC"},
                             nullptr));
}

int launch_line(const Source& source) {
  const std::vector<std::string> lines = split(source.text, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (contains(lines[i], "void launch(")) return static_cast<int>(i) + 1;
  }
  return 1;
}

}  // namespace warplab
