#include "instructor/grading/check_submission.hpp"

#include <unistd.h>

#include <array>
#include <string>
#include <vector>

#include "instructor/sandbox/sandbox.hpp"
#include "judge/check/check.hpp"
#include "judge/compile/lab_loader.hpp"
#include "judge/execution/gpu.hpp"
#include "report/html/html.hpp"
#include "report/html/templates.hpp"
#include "report/text/terminal.hpp"
#include "report/words/cause_words.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/problem_words.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Slurm may call every task's GPU number 0, and has its true number in another variable.
fs::path gpu_lock(const Store& store) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return store.lock("gpu-" + content_hash(join({host.data(), environment("CUDA_VISIBLE_DEVICES"),
                                                environment("SLURM_JOB_GPUS")},
                                               "\n")));
}

SandboxRules rules_for(const Lab& lab, const Job& job) {
  SandboxRules rules{job.namespaces, job.settings.memory_mb, job.settings.disk_mb};
  rules.readable = lab_headers(lab);
  rules.readable.insert(rules.readable.end(), job.readable.begin(), job.readable.end());
  rules.secret.assign(job.secret.begin(), job.secret.end());
  return rules;
}

// With no path of this machine in it.
Record record_of(const CheckResult& result, const Sandbox& sandbox) {
  const auto tidy = [&](std::string text) {
    for (const fs::path& folder : {fs::canonical(sandbox.sources()), course_folder()}) {
      for (const std::string& prefix : {folder.string() + "/", escaped(folder.string()) + "/"})
        text = replace_all(text, prefix, "");
    }
    return text;
  };
  Record record{"", name_of(result.verdict), tidy(problem_words(result.problem))};
  if (result.verdict == Verdict::CompileError)
    record.problem = tidy(quoted_lines(diagnostics_words(result.diagnostics), 0, 3));
  for (const Finding& finding : result.findings)
    record.findings.push_back(
        {name_of(finding.kind), tidy(finding.file), finding.line, tidy(finding_words(finding))});
  for (const TargetResult& target : result.targets)
    record.targets.push_back(
        {target_name(target), target.met(), target.value.value_or(-1), target.id});
  // Full marks need speed as well as counters, so the last target's points wait for it.
  if (!result.is_fast_enough()) {
    record.targets.back().name += ", and " + speed_requirement_words(result);
    record.targets.back().met = false;
  }
  record.targets_judged = result.targets_judged;
  record.counters_unreliable = result.counters_unreliable;
  record.device = result.device_name;
  if (!result.speeds.empty()) {
    const Speed& speed = result.speeds[0];
    record.speed_basis = speed.measured ? "measured" : "estimated";
    record.time_us = speed.time_us;
    record.speedup_vs_starter = speed.speedup_vs_starter;
    record.speedup_vs_reference = speed.speedup_vs_reference;
    record.speed_notes = notes_words(speed.notes);
  }
  if (!result.explanations.empty() && !result.explanations[0].causes.empty())
    record.cause = name_of(result.explanations[0].causes[0].kind);
  record.text = tidy(feedback_text(result));
  record.html = tidy(check_html(result, h100_profile()));
  return record;
}

// A case that was never run, as when the file does not compile, has failed.
std::vector<RecordedGroup> groups_of(const Lab& lab, const CheckSettings& settings,
                                     const CheckResult& result) {
  std::vector<CaseResult> not_run;
  for (const NumberedCase& one :
       numbered_cases(lab, settings.seed, settings.rounds, settings.sizes))
    not_run.push_back(result_for(one));
  std::vector<RecordedGroup> groups;
  for (const CaseGroup group : kCaseGroups) {
    GroupResult total = result_of(group, result.case_results);
    if (total.cases == 0) total = result_of(group, not_run);
    if (total.cases > 0) groups.push_back({name_of(group), total.cases, total.passed});
  }
  return groups;
}

// `fill` puts the sources in the folder that it is given.
Record check_confined(const Store& store, const Job& job,
                      const std::function<void(const fs::path&)>& fill) {
  const Lab& lab = find_lab(job.lab);
  const Sandbox sandbox(rules_for(lab, job));
  fill(sandbox.sources());
  CheckOptions options{job.measured ? Backend::Gpu : Backend::Simulator, job.settings.seed};
  options.rounds = job.settings.rounds;
  options.sizes = job.settings.sizes;
  options.thorough = job.settings.thorough;
  options.every_case = job.settings.every_case;
  options.sandbox = &sandbox;
  if (job.measured) {
    options.gpu_lock = gpu_lock(store);
    const FileLock turn(options.gpu_lock);
    require_gpu("measured speed");
  }
  const Source source = load_source(sandbox.sources() / job.main);
  CheckResult result = check(lab, source, options);
  // A passing fault of the machine's, or Slurm's signal on its way round, looks like one of these.
  if (result.verdict == Verdict::CompileError || result.verdict == Verdict::Crashed)
    result = check(lab, source, options);
  throw_if_interrupted();
  Record record = record_of(result, sandbox);
  if (options.every_case) record.groups = groups_of(lab, job.settings, result);
  return record;
}

}  // namespace

void check_submission(const Store& store, const std::string& key) {
  const FileLock only_us(store.lock(key));
  if (store.is_done(key)) return;
  Record record;
  try {
    record = check_confined(store, store.job(key), [&](const fs::path& folder) {
      for (const auto& [name, text] : store.load_sources(key)) write_file(folder / name, text);
    });
  } catch (const std::exception& error) {
    throw_if_interrupted();
    record = {error.what()};
  }
  store.save(key, record);
}

void require_starter_passes(const Store& store, const Job& job) {
  Job own = job;
  own.main = "starter.cu";
  own.settings.rounds = 1;
  own.settings.thorough = false;
  own.settings.every_case = false;
  own.settings.sizes.clear();
  const Record record = check_confined(store, own, [&](const fs::path& folder) {
    write_file(folder / own.main, read_file(starter_file(find_lab(job.lab))));
  });
  if (record.verdict == name_of(Verdict::Correct)) return;
  throw Error(
      "the starter is judged \"{}\" in the sandbox. If the compiler needs files outside /usr and "
      "its own folder, list them in the rubric as sandbox.readable.\n{}",
      record.verdict, record.text);
}

}  // namespace warplab
