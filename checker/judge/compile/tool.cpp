#include "judge/compile/tool.hpp"

#include <csignal>

#include "support/disk.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr double kCompileSeconds = 180;

std::string without_filler_lines(const std::string& output) {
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

void throw_if_machine_failed(const std::string& tool, const ProcessResult& result,
                             const fs::path& scratch, const fs::path& product) {
  const bool killed = contains(result.output, "died due to signal 9") ||
                      contains(result.output, "Killed signal terminated program");
  if (killed || result.exit_code == 128 + SIGKILL)
    throw Error("{} was killed, most likely because this machine ran out of memory", tool);
  if (result.exit_code == 126 || result.exit_code == 127) {
    throw Error("{} failed with status {}. Run `lab doctor`.\n{}", tool, result.exit_code,
                result.output);
  }
  const std::optional<fs::path> full =
      find_full_folder({scratch, product.parent_path()}, result.output);
  if (!full) return;
  throw Error(
      "cannot compile: the disk that holds {} is full. Make room, or set {} to a folder on "
      "another disk",
      full->parent_path().string(), *full == scratch ? "TMPDIR" : "WARPLAB_CACHE");
}

}  // namespace

BuildResult run_tool(Command command, const fs::path& product, const fs::path& scratch,
                     const Confinement* sandbox) {
  const std::string tool = command.arguments[0];
  const fs::path output = sandbox != nullptr ? scratch / "product" : product;
  command.arguments.insert(command.arguments.end(), {"-o", output.string()});
  command.environment = {{"TMPDIR", scratch.string()}, {"LC_ALL", "C"}};
  if (sandbox != nullptr) sandbox->confine(command, scratch, GpuAccess::Denied);

  const ProcessResult result = run_to_end(command, kCompileSeconds);
  if (result.cause != ProcessEnd::Cause::Exited) return {{}, {"", result}};
  if (!result.succeeded()) {
    if (sandbox != nullptr) sandbox->throw_if_broken(result.output);
    throw_if_machine_failed(tool, result, scratch, product);
    return {{}, {without_filler_lines(result.output)}};
  }
  if (output != product) fs::rename(output, product);
  return {product, {without_filler_lines(result.output)}};
}

}  // namespace warplab
