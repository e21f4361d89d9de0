#include "judge/compile/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// One object for each file, and then the PTX of each -G build.
std::vector<BuildResult> compile_all(const ProgramSources& sources, bool separately) {
  std::vector<std::pair<const Source*, std::vector<std::string>>> jobs;
  jobs.reserve(2 * sources.files.size());
  for (const Source& file : sources.files) jobs.emplace_back(&file, simulator_flags());
  for (const Source& file : sources.files) {
    if (!file.host_only()) jobs.emplace_back(&file, debug_ptx_flags());
  }
  std::vector<fs::path> folders = sources.include_folders;
  folders.push_back(course_folder() / "common");
  std::vector<BuildResult> built(jobs.size());
  parallel_for(jobs.size(), [&](size_t i) {
    std::vector<std::string>& flags = jobs[i].second;
    if (separately) flags.emplace_back("-rdc=true");
    flags.insert(flags.end(), sources.compiler_flags.begin(), sources.compiler_flags.end());
    built[i] = compile(*jobs[i].first, {flags, folders, sources.defines, nullptr,
                                        course_folder() / "common/stand_ins"});
  });
  return built;
}

bool needs_separate_compilation(const BuildResult& object) {
  constexpr std::array kSigns{"Unresolved extern function", "extern declaration of the entity",
                              "separate compilation"};
  return std::any_of(kSigns.begin(), kSigns.end(),
                     [&](const char* sign) { return contains(object.diagnostics.output, sign); });
}

// nvlink would define these, and leave no PTX. Ours register each object's own code instead.
BuildResult compile_registration(const std::vector<fs::path>& objects) {
  constexpr std::string_view kPrefix = "__cudaRegisterLinkedBinary";
  std::string text = "extern \"C\" void** __cudaRegisterFatBinary(void*);\n";
  for (const fs::path& object : objects) {
    const std::string bytes = read_file(object);
    const size_t at = bytes.rfind(kPrefix);
    if (at == std::string::npos) continue;
    text += fmt::format(
        "extern \"C\" void {}(void (*then)(void**), void* image) {{ "
        "then(__cudaRegisterFatBinary(image)); }}\n",
        &bytes[at]);
  }
  return compile({cache_folder() / "registration.cpp", text}, {{"-c"}});
}

}  // namespace

BuiltProgram build_program(const ProgramSources& sources) {
  std::vector<BuildResult> parts = compile_all(sources, sources.separately);
  const bool separately =
      sources.separately || std::any_of(parts.begin(), parts.end(), needs_separate_compilation);
  if (separately != sources.separately) parts = compile_all(sources, true);

  BuiltProgram program;
  std::vector<fs::path> objects;
  std::string diagnostics;
  bool whole = true;
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_object = i < sources.files.size();
    if (!is_object && !parts[i].ok() && !sources.debug) continue;
    whole &= parts[i].ok();
    if (is_object || (!parts[i].ok() && diagnostics.empty()))
      diagnostics += parts[i].diagnostics.output;
    if (parts[i].diagnostics.stopped) program.executable.diagnostics = parts[i].diagnostics;
    (is_object ? objects : program.debug_ptx).push_back(parts[i].product);
  }
  if (whole) {
    if (separately) objects.push_back(compile_registration(objects).product);
    // It is linked against the simulator itself, which has some calls of cuBLAS too.
    std::vector<std::string> flags = sources.linker_flags;
    for (const fs::path& library : fs::directory_iterator(tools_folder() / "simulator")) {
      if (library.stem().extension() == ".so") flags.push_back(library);
    }
    program.executable = link(objects, flags);
  }
  program.executable.diagnostics.output.insert(0, diagnostics);
  return program;
}

}  // namespace warplab
