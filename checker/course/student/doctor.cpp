#include "course/student/doctor.hpp"

#include <functional>

#include "judge/check/check.hpp"
#include "judge/compile/host_compiler.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/execution/gpu.hpp"
#include "report/words/problem_words.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

std::string version_of(const std::string& program) {
  const ProcessResult finished = run_to_end({{program, "--version"}}, 30);
  if (!finished.succeeded()) throw Error("{} does not run: {}", program, finished.output);
  for (const std::string& line : split(finished.output, '\n')) {
    if (line.find_first_of("0123456789") != std::string::npos && !contains(line, "Copyright") &&
        !starts_with(line, "Built on")) {
      return fmt::format("{} ({})", line, program);
    }
  }
  return program;
}

std::string writable(const fs::path& folder) {
  const TemporaryFolder probe(folder);
  write_file(probe.path() / "probe", "probe");
  return fmt::format("{}, {} GB free", display_path(folder), fs::space(folder).available >> 30U);
}

std::string gpu() {
  const GpuSearch& found = find_gpu();
  if (!found.device) throw Error("{}", found.why_not);
  return fmt::format("{}, compute capability {}.{}", found.device->name,
                     found.device->capability / 10, found.device->capability % 10);
}

std::string sandbox(const std::string& why_not) {
  if (!why_not.empty()) throw Error("{}. Only instructors need the sandbox, for `grade`", why_not);
  return "bubblewrap works, so `grade` can run submissions safely";
}

std::string trial_check() {
  const Lab& lab = find_lab(lab_names().at(0));
  CheckOptions options;
  options.timed = false;
  const CheckResult result = check(lab, load_source(starter_file(lab)), options);
  if (result.verdict != Verdict::Correct) {
    throw Error("the starter of {} should be correct, but its verdict is \"{}\". {}{}", lab.name,
                name_of(result.verdict), problem_words(result.problem),
                diagnostics_words(result.diagnostics));
  }
  return fmt::format("the starter of {} passes on the {}", lab.name, result.device_name);
}

}  // namespace

std::vector<Diagnosis> diagnose_setup(std::string (*why_no_sandbox)()) {
  enum class Need : uint8_t { Required, Optional };
  std::vector<Diagnosis> all;
  const auto diagnose = [&](const char* subject, Need need,
                            const std::function<std::string()>& test) {
    Diagnosis& diagnosis = all.emplace_back(Diagnosis{subject, need == Need::Required});
    try {
      diagnosis.detail = test();
      diagnosis.ok = true;
    } catch (const std::exception& error) {
      diagnosis.detail = error.what();
    }
  };
  diagnose("nvcc", Need::Required, [] { return version_of(toolchain().nvcc); });
  diagnose("C++ compiler", Need::Required, [] { return version_of(host_compiler()); });
  diagnose("cache", Need::Required, [] { return writable(cache_folder()); });
  diagnose("progress", Need::Optional, [] { return writable(state_folder()); });
  diagnose("GPU", Need::Optional, gpu);
  diagnose("sandbox", Need::Optional, [&] { return sandbox(why_no_sandbox()); });
  diagnose("a whole check", Need::Required, trial_check);
  return all;
}

}  // namespace warplab
