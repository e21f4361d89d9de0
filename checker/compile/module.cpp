#include "compile/module.hpp"

#include <fmt/format.h>

#include "lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

CompileOptions lab_options(const Lab& lab, std::vector<std::string> flags) {
  return {std::move(flags), {lab_folder(lab), course_folder() / "common"}};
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
                   std::vector<std::string> libraries) {
  Built object = compile(source, lab_options(lab, flags));
  if (!object.ok()) return object;
  if (std::string refusal = borrowed_solution(source, object); !refusal.empty()) {
    return {{}, std::move(refusal)};
  }
  libraries.insert(libraries.end(), {"-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic"});
  const Built module =
      link({object.product, tools_folder() / "drivers" / (lab.name + ".o")}, libraries);
  if (!module.ok()) return {{}, explain_link_failure(lab, module.diagnostics)};
  return {module.product, object.diagnostics, object.includes};
}

}  // namespace

Built build_for_gpu(const Lab& lab, const Source& source, int capability,
                    const std::vector<std::string>& libraries) {
  const std::string target = fmt::format("-gencode=arch=compute_{0},code=sm_{0}", capability);
  return build_module(lab, source,
                      {target, "-c", "-O3", "-lineinfo", "--extended-lambda", "-Xcompiler=-fPIC"},
                      libraries);
}

Built build_for_simulator(const Lab& lab, const Source& source) {
  return build_module(lab, source, simulator_flags(), {});
}

Built build_debug_ptx(const Lab& lab, const Source& source) {
  return compile(source, lab_options(lab, debug_ptx_flags()));
}

int launch_line(const Source& source) {
  const std::vector<std::string> lines = split(source.text, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (contains(lines[i], "void launch(")) return static_cast<int>(i) + 1;
  }
  return 1;
}

}  // namespace warplab
