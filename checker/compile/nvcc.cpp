#include "compile/nvcc.hpp"

#include <algorithm>
#include <set>

#include "build_config.hpp"
#include "compile/cache.hpp"
#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

constexpr double kCompileSeconds = 180;

std::string as_c_string(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
}

// nvcc pastes its arguments into shell commands and splits them at commas. So it only ever sees
// names that we made: a copy of the source, which a #line points back to the original, a header
// with the defines, and links to the include folders.
fs::path stage_text(const fs::path& cache, const std::string& text, const char* name) {
  const fs::path copy = cache / "staged" / content_hash(text) / name;
  if (!fs::exists(copy) || read_file(copy) != text) write_file(copy, text);
  return copy;
}

fs::path stage_folder(const fs::path& cache, const fs::path& folder) {
  const fs::path real = fs::absolute(folder);
  const fs::path link = cache / "staged" / content_hash(real.string());
  std::error_code error;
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

// The make rule has one file a line.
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

std::string without_chatter(const std::string& output) {
  std::string kept;
  for (const std::string& line : split(output, '\n')) {
    if (trim(line).empty() || starts_with(line, "Remark: ") ||
        contains(line, "detected in the compilation of") || line == "Compilation terminated." ||
        starts_with(line, "nvcc warning")) {
      continue;
    }
    kept += line + "\n";
  }
  return kept;
}

// A submission's products must not be seen by another, nor outlast its grading.
fs::path cache_of(const Sandbox* sandbox) {
  return sandbox != nullptr ? sandbox->cache() : cache_folder();
}

void throw_if_machine_failed(const std::string& tool, const Finished& finished,
                             const std::vector<fs::path>& folders) {
  Sandbox::throw_if_broken(finished.output);
  const bool killed = contains(finished.output, "died due to signal 9") ||
                      contains(finished.output, "Killed signal terminated program");
  if (killed || finished.exit_code == 128 + SIGKILL)
    throw Error("{} was killed, most likely because this machine ran out of memory", tool);
  if (finished.exit_code == 126 || finished.exit_code == 127) {
    throw Error("{} failed with status {}. Run `lab doctor`.\n{}", tool, finished.exit_code,
                finished.output);
  }
  constexpr uintmax_t kLowSpace = 8 << 20;
  for (const fs::path& folder : folders) {
    if (contains(finished.output, "No space left on device") ||
        fs::space(folder).available < kLowSpace) {
      throw Error("cannot compile: the disk that holds {} is full", folder.string());
    }
  }
}

Built run_tool(Command command, const fs::path& product, const fs::path& scratch,
               const Sandbox* sandbox) {
  const std::string tool = command.arguments[0];
  const fs::path output = sandbox != nullptr ? scratch / "product" : product;
  command.arguments.insert(command.arguments.end(), {"-o", output.string()});
  command.environment = {{"TMPDIR", scratch.string()}, {"LC_ALL", "C"}};
  if (sandbox != nullptr) sandbox->confine(command, scratch);
  const Finished finished = run_to_end(command, kCompileSeconds);
  if (finished.event == Process::Event::OutOfTime)
    return {{}, fmt::format("The compiler was stopped after {} s.\n", kCompileSeconds)};
  if (!finished.excess.empty())
    return {{}, fmt::format("The compiler was stopped for {}.\n", finished.excess)};
  if (!finished.succeeded()) {
    throw_if_machine_failed(tool, finished, {scratch, product.parent_path()});
    return {{}, without_chatter(finished.output)};
  }
  if (output != product) fs::rename(output, product);
  return {product, without_chatter(finished.output)};
}

}  // namespace

const fs::path& Built::required(const fs::path& source) const {
  if (!ok()) throw Error("{} does not compile:\n{}", display_path(source), diagnostics);
  return product;
}

std::vector<std::string> simulator_flags() {
  // The simulator runs the PTX, and reads each kernel's register count from the machine code. The
  // host flags let it find the line of a failed call.
  return {
      "-c",
      "-O2",
      "-lineinfo",
      "--no-compress",
      "-gencode=arch=compute_90,code=[compute_90,sm_90]",
      "--extended-lambda",
      "-Xcompiler=-fPIC,-g1,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge"};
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

Built compile(const Source& source, const CompileOptions& options) {
  const fs::path cache = cache_of(options.sandbox);
  const std::string line = fmt::format("#line 1 \"{}\"\n", as_c_string(source.path.string()));
  const char* name = source.host_only() ? "source.cpp" : "source.cu";
  const fs::path staged = stage_text(cache, line + source.text + "\n",
                                     source.path.extension() == ".c" ? "source.c" : name);

  Command command{
      {toolchain().nvcc, "-ccbin", toolchain().host_compiler, "-std=c++17", staged.string()}};
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());
  // The source's own folder serves only #include "...", as it would for the original.
  const std::string beside = stage_folder(cache, source.path.parent_path()).string();
  arguments.push_back("-Xcompiler=\"-iquote" + beside + "\"");
  for (const fs::path& folder : options.include_folders) {
    arguments.push_back("-I" + stage_folder(cache, folder).string());
  }
  if (!options.defines.empty()) {
    arguments.insert(
        arguments.end(),
        {"-include", stage_text(cache, define_lines(options.defines), "defines.h").string()});
  }

  return cached_build(
      cache, toolchain().runtime.string() + join(arguments, "\n"), [&](const fs::path& product) {
        const TemporaryFolder scratch;
        const fs::path rule = scratch.path() / "rule";
        arguments.insert(arguments.end(), {"-MD", "-MF", rule.string()});
        Built built = run_tool(command, product, scratch.path(), options.sandbox);
        if (built.ok()) built.includes = headers_in(read_file(rule));
        // The text that was compiled is in the key already.
        built.includes.erase(std::remove(built.includes.begin(), built.includes.end(), source.path),
                             built.includes.end());
        std::vector<fs::path> folders = options.include_folders;
        folders.push_back(source.path.parent_path());
        for (const fs::path& folder : folders) {
          built.diagnostics =
              replace_all(built.diagnostics, stage_folder(cache, folder).string(), folder.string());
        }
        return built;
      });
}

Built link(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
           const Sandbox* sandbox) {
  const std::string libraries = toolchain().libraries();
  Command command{{toolchain().host_compiler}};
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
  return cached_build(cache_of(sandbox), contents + join(arguments, "\n"),
                      [&](const fs::path& product) {
                        const TemporaryFolder scratch;
                        return run_tool(command, product, scratch.path(), sandbox);
                      });
}

}  // namespace warplab
