#include "judge/compile/nvcc.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "build_config.hpp"
#include "judge/compile/cache.hpp"
#include "judge/compile/cache_limit.hpp"
#include "judge/compile/host_compiler.hpp"
#include "judge/compile/tool.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::string as_c_string(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
}

// nvcc pastes its arguments into shell commands and splits them at commas. So it only ever sees
// names that we made: a copy of the source, which a #line points back to the original, a header
// with the defines, and links to the include folders.
fs::path stage_text(const fs::path& cache, const std::string& text, const char* name) {
  const fs::path copy = cache / "staged" / content_hash(text) / name;
  if (!fs::exists(copy) || read_file(copy) != text) write_file(copy, text);
  mark_as_used(copy.parent_path());
  return copy;
}

// The extension tells nvcc the language. Only a CUDA file has a fat binary.
const char* staged_name(const Source& source, const CompileOptions& options) {
  if (!source.host_only() || options.keep_fat_binary) return "source.cu";
  return source.path.extension() == ".c" ? "source.c" : "source.cpp";
}

fs::path stage_folder(const fs::path& cache, const fs::path& folder) {
  const fs::path real = fs::absolute(folder);
  const fs::path link = cache / "staged" / content_hash(real.string());
  std::error_code error;
  mark_as_used(link);
  if (fs::read_symlink(link, error) == real) return link;
  // Made aside and moved into place, since another check may be doing the same.
  const TemporaryFolder aside(link.parent_path());
  fs::create_directory_symlink(real, aside.path() / "link");
  if (fs::is_directory(fs::symlink_status(link))) fs::remove_all(link);
  fs::rename(aside.path() / "link", link);
  return link;
}

std::string define_lines(const std::vector<std::string>& defines) {
  std::string lines;
  for (const std::string& define : defines) {
    const size_t equals = define.find('=');
    lines += fmt::format("#define {} {}\n", define.substr(0, equals),
                         equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  return lines;
}

// The make rule has one file per line.
std::vector<fs::path> headers_in(const std::string& rule) {
  std::set<fs::path> headers;
  const std::vector<std::string> lines = split(rule, '\n');
  for (size_t i = 1; i < lines.size(); ++i) {
    std::string_view name = trim(lines[i]);
    if (!name.empty() && name.back() == '\\') name = trim(name.substr(0, name.size() - 1));
    std::error_code error;
    const fs::path header = fs::canonical(replace_all(std::string(name), "\\ ", " "), error);
    if (!error && !belongs_to_toolchain(header)) headers.insert(header);
  }
  return {headers.begin(), headers.end()};
}

// The variables through which nvcc and the host compiler take more flags and folders.
std::string compiler_environment() {
  std::string text;
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CUDAFE_FLAGS",
                           "PTXAS_FLAGS", "NVVM_FLAGS", "INCLUDES", "SYSTEM_INCLUDES", "CPATH",
                           "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    if (!environment(name).empty()) text += fmt::format("\n{}={}", name, environment(name));
  }
  return text;
}

// A submission's products must not be seen by another, nor outlast its grading.
fs::path cache_of(const Confinement* sandbox) {
  return sandbox != nullptr ? sandbox->cache() : cache_folder();
}

}  // namespace

std::vector<std::string> simulator_flags() {
  // The simulator runs the PTX, and reads each kernel's register count from the machine code. The
  // host flags let it find the line of a failed call, or of a load that races.
  return {"-c",
          "-O2",
          "-lineinfo",
          "--no-compress",
          "-gencode=arch=compute_90,code=[compute_90,sm_90]",
          "--extended-lambda",
          "-Xcompiler=-fPIC,-g1,-fno-optimize-sibling-calls,-fno-crossjumping",
          "-Xcompiler=-fno-tree-tail-merge,-fno-tree-ter"};
}

std::vector<std::string> debug_ptx_flags() {
  return {"-ptx", "-G", "-arch=compute_90", "--extended-lambda"};
}

std::vector<std::string> undefined_names(const std::string& diagnostics) {
  constexpr std::string_view kMarker = "undefined reference to `";
  std::vector<std::string> names;
  for (const std::string& line : split(diagnostics, '\n')) {
    const size_t at = line.find(kMarker);
    if (at == std::string::npos) continue;
    const size_t start = at + kMarker.size();
    std::string name = line.substr(start, line.rfind('\'') - start);
    if (std::count(names.begin(), names.end(), name) == 0) names.push_back(std::move(name));
  }
  return names;
}

BuildResult compile(const Source& source, const CompileOptions& options) {
  const fs::path cache = cache_of(options.sandbox);
  const std::string line = fmt::format("#line 1 \"{}\"\n", as_c_string(source.path.string()));
  const fs::path staged =
      stage_text(cache, line + source.text + "\n", staged_name(source, options));

  Command command{{toolchain().nvcc, "-ccbin", host_compiler(), "-std=c++17", staged.string()}};
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());
  // The source's own folder serves only #include "...", as it would for the original.
  const std::string beside = stage_folder(cache, source.path.parent_path()).string();
  arguments.push_back("-Xcompiler=\"-iquote" + beside + "\"");
  for (const fs::path& folder : options.include_folders) {
    arguments.push_back("-I" + stage_folder(cache, folder).string());
  }
  if (!options.last_include_folder.empty())
    arguments.push_back("-Xcompiler=\"-idirafter" +
                        stage_folder(cache, options.last_include_folder).string() + "\"");
  if (!options.defines.empty()) {
    arguments.insert(
        arguments.end(),
        {"-include", stage_text(cache, define_lines(options.defines), "defines.h").string()});
  }

  if (options.keep_fat_binary) arguments.emplace_back("--keep");
  const auto fat_binary_of = [](const fs::path& product) { return product.string() + ".fatbin"; };

  BuildResult result = cached_build(
      cache, toolchain().runtime.string() + join(arguments, "\n") + compiler_environment(),
      [&](const fs::path& product) {
        const TemporaryFolder scratch;
        const fs::path rule = scratch.path() / "rule";
        arguments.insert(arguments.end(), {"-MD", "-MF", rule.string()});
        if (options.keep_fat_binary) arguments.push_back("--keep-dir=" + scratch.path().string());
        BuildResult built = run_tool(command, product, scratch.path(), options.sandbox);
        if (built.ok() && options.keep_fat_binary)
          write_file(fat_binary_of(product), read_file(scratch.path() / "source.fatbin"));
        if (built.ok()) built.includes = headers_in(read_file(rule));
        // The text that was compiled is in the key already.
        built.includes.erase(std::remove(built.includes.begin(), built.includes.end(), source.path),
                             built.includes.end());
        std::vector<fs::path> folders = options.include_folders;
        folders.push_back(source.path.parent_path());
        for (const fs::path& folder : folders) {
          built.diagnostics.output = replace_all(
              built.diagnostics.output, stage_folder(cache, folder).string(), folder.string());
        }
        return built;
      });
  if (result.ok() && options.keep_fat_binary) result.fat_binary = fat_binary_of(result.product);
  return result;
}

BuildResult link(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
                 const Confinement* sandbox) {
  const std::string libraries = toolchain().libraries();
  Command command{{host_compiler()}};
  std::vector<std::string>& arguments = command.arguments;
  std::string contents;
  for (const fs::path& object : objects) {
    arguments.push_back(object.string());
    contents += content_hash(read_file(object));
  }
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  // A simulator that was built with a sanitizer loads only into a program that has it too.
  if (*config::kSanitizerFlag != 0) arguments.emplace_back(config::kSanitizerFlag);
  // RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH.
  arguments.insert(arguments.end(),
                   {"-L", libraries, "-lcudart", "-pthread", "-Xlinker", "--enable-new-dtags",
                    "-Xlinker", "-rpath", "-Xlinker", libraries});
  return cached_build(cache_of(sandbox), contents + join(arguments, "\n") + compiler_environment(),
                      [&](const fs::path& product) {
                        const TemporaryFolder scratch;
                        return run_tool(command, product, scratch.path(), sandbox);
                      });
}

}  // namespace warplab
