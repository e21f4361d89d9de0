#include <algorithm>
#include <optional>
#include <variant>

#include "course/trace/trace_session.hpp"
#include "course/trace/tracing.hpp"
#include "judge/cases/case_list.hpp"
#include "judge/check/case_checker.hpp"
#include "judge/check/on_simulator.hpp"
#include "judge/check/sampler.hpp"

namespace warplab {
namespace {

// The smallest cases have too few threads to fill a warp, and so show little.
const NumberedCase& first_case_with_full_warps(const NumberedCases& cases) {
  const std::vector<const NumberedCase*> small = cases_of_kind(cases, CaseKind::Small);
  const auto has_full_warps = [](const NumberedCase* numbered) {
    const Case& spec = numbered->spec;
    const Shape shape = spec.output().shape;
    const bool is_flat = spec.items > 0 || spec.output().is_array;
    return spec.size() >= 1000 && (is_flat || (shape.width >= 32 && shape.height >= 16));
  };
  const auto found = std::find_if(small.begin(), small.end(), has_full_warps);
  return found != small.end() ? **found : (small.empty() ? cases.front() : *small.back());
}

const Finding* finding_to_open_at(const CheckResult& checked) {
  if (const Finding* finding = finding_to_trace(checked.findings)) return finding;
  return checked.findings.empty() ? nullptr : &checked.findings.front();
}

const NumberedCase& case_to_trace(const Lab& lab, const NumberedCases& cases,
                                  const CheckResult& checked) {
  if (checked.only_case) return find_case(lab, cases, *checked.only_case);
  const Finding* finding = finding_to_open_at(checked);
  if (finding != nullptr && finding->case_number > 0)
    return find_case(lab, cases, finding->case_number);
  for (const CaseResult& result : checked.case_results) {
    if (!result.passed) return find_case(lab, cases, result.number);
  }
  return first_case_with_full_warps(cases);
}

TraceRequest request_for(const Finding* finding, const NumberedCase& numbered,
                         const TraceChoice& choice) {
  TraceRequest request{choice};
  request.runs_to_the_end = !numbered.is_large();  // so that all its launches can be listed
  const auto* wrong =
      finding != nullptr ? std::get_if<finding::WrongOutput>(&finding->details) : nullptr;
  if (finding != nullptr && !finding->kernel.empty()) {
    request.finding = *finding;
  } else if (wrong != nullptr && can_run_whole(numbered.spec)) {
    const Dataset data = numbered.dataset();
    const auto pitch = static_cast<int64_t>(data.pitch(data.buffer_count() - 1));
    request.wrong_output = {{ArrayName::Kind::Global, numbered.spec.output().name},
                            wrong->output_byte[0] * pitch + wrong->output_byte[1]};
  } else {
    request.found_nothing = true;
  }
  return request;
}

// As the check ran it, but with no more calls of launch() than it took to fail.
void run_whole_case(const SimulatedKernel& kernel, NumberedCase numbered, const Finding* finding) {
  Runner runner(kernel.setup);
  CaseChecker checker(kernel.lab, runner);
  checker.attempt("", [&] { runner.load(kernel.module); });
  sim::LaunchOptions options;
  options.block_work_limit = numbered.is_large() ? 0 : kLongestBlock;
  checker.set_launch_options(options);
  numbered.launches = finding != nullptr ? finding->case_launch : 1;
  checker.run_small(numbered);
}

// The simulator gives every buffer of a lab rows, but a flat array has none that the kernel knows
// of.
void forget_rows_of_flat_arrays(const Case& spec, Trace& trace) {
  for (TraceArray& array : trace.arrays) {
    const auto is_flat = [&](const Buffer& buffer) {
      return buffer.name == array.name.name && (buffer.is_array || buffer.shape.rows() == 1) &&
             (buffer.is_array || buffer.role == Role::Scratch || spec.output().is_array);
    };
    if (array.space == TraceArray::Space::Global &&
        std::any_of(spec.buffers.begin(), spec.buffers.end(), is_flat))
      array.pitch = array.row_bytes = 0;
  }
}

}  // namespace

TraceResult trace_lab(const Lab& lab, const Source& source, CheckOptions options,
                      const TraceChoice& choice) {
  options.backend = Backend::Simulator;
  options.timed = false;
  CheckResult checked = check(lab, source, options);
  TraceResult result;
  result.verdict = checked.verdict;
  result.problem = checked.problem;
  std::optional<SimulatedKernel> kernel = build_kernel(lab, source, options, checked);
  result.diagnostics = checked.diagnostics;
  if (!kernel) return result;

  const NumberedCases cases = numbered_cases(lab, options.seed);
  const NumberedCase& numbered = case_to_trace(lab, cases, checked);
  for (const Finding& finding : checked.findings) {
    if (finding.case_number == numbered.number || finding.case_number == 0)
      result.findings.push_back(finding);
  }
  const Finding* finding = finding_to_open_at(checked);
  const TraceRequest request = request_for(finding, numbered, choice);
  const bool is_sampled = numbered.is_large() && !request.wrong_output;
  result.lab_case = {lab.name, numbered.number, numbered.spec.name, options.seed, is_sampled};

  options.progress("tracing");
  const TraceSession session(request);
  kernel->setup.trace_folder = session.folder();
  kernel->setup.whole_benchmark = true;  // the check has shown that the kernels end, or where not
  if (is_sampled) {
    Sampler(*kernel).sample_limit(numbered.spec);
  } else {
    run_whole_case(*kernel, numbered, finding);
  }
  session.collect(result);
  if (request.runs_to_the_end) result.launch_count = static_cast<int>(result.launches.size());
  if (result.trace) forget_rows_of_flat_arrays(numbered.spec, *result.trace);
  return result;
}

}  // namespace warplab
