#include "judge/assembly/disassemble.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "judge/assembly/listing_reader.hpp"
#include "model/gpu/kernel_name.hpp"
#include "model/lab/catalog.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::optional<fs::path> find_disassembler() {
  const fs::path beside_nvcc = toolchain().nvcc.parent_path() / "nvdisasm";
  return fs::exists(beside_nvcc) ? beside_nvcc : find_program("nvdisasm");
}

// `product` is "-ptx" or "-cubin".
BuildResult compile_device_code(const Source& file, const ProgramSources& sources,
                                const char* product) {
  CompileOptions options{{product, "-lineinfo", "-arch=sm_90", "--extended-lambda"},
                         sources.include_folders,
                         sources.defines};
  options.flags.insert(options.flags.end(), sources.compiler_flags.begin(),
                       sources.compiler_flags.end());
  if (sources.separately) options.flags.emplace_back("-rdc=true");
  options.include_folders.push_back(course_folder() / "common");
  options.last_include_folder = course_folder() / "common/stand_ins";
  return compile(file, options);
}

std::optional<std::string> sass_listing(const fs::path& disassembler, const BuildResult& cubin) {
  constexpr double kMostSeconds = 120;
  if (!cubin.ok()) return std::nullopt;
  // The listing can be longer than the output that is kept of a process, so it goes to a file.
  const TemporaryFolder scratch;
  const fs::path listing = scratch.path() / "listing";
  const ProcessResult result =
      run_to_end({{"sh", "-c", R"(exec "$0" --print-code --print-line-info-inline "$1" >"$2")",
                   disassembler, cubin.product, listing}},
                 kMostSeconds);
  return result.succeeded() ? std::optional(read_file(listing)) : std::nullopt;
}

AssemblyByLine lines_of_launch(const LaunchProfile& launch,
                               const std::vector<ListedFunction>& functions) {
  // Overloaded kernels have the same readable name, and differ in their lines.
  const ListedFunction* kernel = nullptr;
  ptrdiff_t most_lines = 0;
  for (const ListedFunction& function : functions) {
    if (!function.is_kernel || readable_name(function.name) != launch.kernel) continue;
    const ptrdiff_t lines = std::count_if(
        launch.lines.begin(), launch.lines.end(),
        [&](const LineProfile& line) { return function.lines.count({line.file, line.line}) > 0; });
    if (lines <= most_lines) continue;
    most_lines = lines;
    kernel = &function;
  }
  if (kernel == nullptr) return {};

  AssemblyByLine found = kernel->lines;
  // A function that was not inlined has its own PTX, though ptxas may put its SASS in the kernel.
  for (const LineProfile& line : launch.lines) {
    for (const ListedFunction& function : functions) {
      const auto code = function.lines.find({line.file, line.line});
      if (function.is_kernel || code == function.lines.end()) continue;
      LineAssembly& own = found[code->first];
      if (own.ptx.empty()) own.ptx = code->second.ptx;
      if (own.sass.empty()) own.sass = code->second.sass;
    }
  }
  return found;
}

}  // namespace

Assembly assembly_of(const ProgramSources& sources, const Profiles& launches) {
  std::set<std::string> user_files;
  for (const LaunchProfile& launch : launches) {
    for (const LineProfile& line : launch.lines) user_files.insert(line.file);
  }
  Assembly assembly;
  const std::optional<fs::path> disassembler = find_disassembler();
  if (disassembler) assembly.sass = Assembly::Sass::Included;

  std::vector<ListedFunction> functions;
  for (const Source& file : sources.files) {
    if (file.host_only()) continue;
    const BuildResult ptx = compile_device_code(file, sources, "-ptx");
    if (!ptx.ok()) continue;
    std::vector<ListedFunction> own = read_ptx(read_file(ptx.product), user_files);
    if (disassembler) {
      const std::optional<std::string> sass =
          sass_listing(*disassembler, compile_device_code(file, sources, "-cubin"));
      if (!sass) assembly.sass = Assembly::Sass::Failed;
      add_sass(sass.value_or(""), user_files, own);
    }
    functions.insert(functions.end(), own.begin(), own.end());
  }

  std::set<std::string> seen;
  for (const LaunchProfile& launch : launches) {
    if (launch.lines.empty()) continue;
    const LineProfile& first = launch.lines.front();
    if (seen.insert(launch.kernel + first.file + std::to_string(first.line)).second)
      assembly.kernels[launch.kernel].merge(lines_of_launch(launch, functions));
  }
  return assembly;
}

Assembly assembly_of(const Lab& lab, const Source& source, const Profiles& launches) {
  return assembly_of({{source}, {lab_folder(lab)}}, launches);
}

}  // namespace warplab
