#include "report/json/json.hpp"

#include "report/json/case_json.hpp"
#include "report/json/profile_json.hpp"
#include "report/json/result_json.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/cause_words.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/note_words.hpp"
#include "report/words/problem_words.hpp"
#include "report/words/warning_words.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

// The first item's fields, with the other items under "also".
template <class Items, class Convert>
Json headline_and_rest(const Items& items, Convert convert) {
  Json rest = json_list(items, convert);
  Json first = rest[0];
  rest.erase(0);
  first["also"] = rest;
  return first;
}

Json warning_json(const Warning& warning) {
  return {{"kind", warning.kind()},
          {"file", warning.place.file},
          {"line", warning.place.line},
          {"message", warning_words(warning)}};
}

Json speed_json(const Speed& speed) {
  return {{"benchmark", speed.name},
          {"basis", speed.measured ? "measured" : "estimated"},
          {"time_us", speed.time_us},
          {"starter_us", speed.starter_us},
          {"reference_us", speed.reference_us},
          {"floor_us", speed.floor_us},
          {"speedup_vs_starter", speed.speedup_vs_starter},
          {"speedup_vs_reference", speed.speedup_vs_reference},
          {"spread", speed.measured ? Json(speed.spread) : Json()},
          {"gb_per_s", speed.gigabytes_per_second()},
          {"share_of_floor", speed.share_of_floor()},
          {"notes", notes_words(speed.notes)}};
}

Json target_json(const TargetResult& target) {
  return {{"id", target.id},       {"name", target_name(target)},
          {"met", target.met()},   {"value", target.value ? Json(*target.value) : Json()},
          {"limit", target.limit}, {"lines", target_lines_json(target)}};
}

Json time_json(const NamedTime& time) { return {{"name", time.name}, {"time_us", time.time_us}}; }

Json benchmark_json(const BenchmarkTimes& times) {
  return {{"benchmark", times.name},
          {"floor_us", times.floor_us},
          {"starter_us", times.starter_us},
          {"reference_us", times.reference_us},
          {"steps", json_list(times.steps, time_json)},
          {"peers", json_list(times.peers, time_json)}};
}

Json lab_bench_json(const BenchResult& result) {
  Json json{{"lab", result.lab},
            {"at_target", result.at_target()},
            {"ahead_of_peers", result.ahead_of_peers()},
            {"notes", notes_words(result.notes)}};
  json.update(headline_and_rest(result.benchmarks, benchmark_json));
  return json;
}

}  // namespace

Json finding_json(const Finding& finding) {
  Json json{{"kind", name_of(finding.kind)},
            {"file", finding.file},
            {"line", finding.line},
            {"message", finding_words(finding)},
            {"count", finding.count}};
  if (finding.case_number > 0) json["case"] = finding.case_number;
  if (finding.thread)
    json.update({{"kernel", finding.kernel},
                 {"block", finding.thread->block.xyz},
                 {"thread", finding.thread->thread.xyz}});
  if (const std::optional<ArrayOffset>& memory = finding.memory) {
    json["array"] = array_field(memory->array);
    if (memory->array.kind != ArrayName::Kind::Local) json["offset"] = memory->offset;
  }
  if (const std::optional<ThreadLocation>& other = finding.other) {
    json["other"] = {{"file", other->file}, {"line", other->line}};
    if (finding.thread)
      json["other"].update({{"block", other->block.xyz}, {"thread", other->thread.xyz}});
  }
  return json;
}

Json result_json(const CheckResult& result) {
  constexpr size_t kPrintedKept = 8192;
  Json json{{"format", kFormat},
            {"lab", result.lab},
            {"file", result.file},
            {"device", result.on_gpu ? "gpu" : "simulator"},
            {"device_name", result.device_name},
            {"seed", result.seed},
            {"verdict", name_of(result.verdict)},
            {"cases", result.cases},
            {"case_results", json_list(result.case_results, case_result_json)},
            {"only_case", result.only_case ? Json(*result.only_case) : Json()},
            {"case_values", result.case_view ? case_view_json(*result.case_view) : Json()},
            {"since_previous",
             result.since_previous ? since_previous_json(*result.since_previous) : Json()},
            {"findings", json_list(result.findings, finding_json)},
            {"warnings", json_list(result.warnings, warning_json)},
            {"problem", problem_words(result.problem)},
            {"diagnostics", diagnostics_words(result.diagnostics)},
            {"printed", result.printed.substr(0, kPrintedKept)},
            {"targets", json_list(result.targets, target_json)},
            {"stretch_goal", result.meets_stretch_goal()},
            {"causes", Json::array()},
            {"complete", result.complete()},
            {"fast_enough", result.speedup_needed > 0 ? Json(result.is_fast_enough()) : Json()},
            {"speed", nullptr},
            {"also", Json::array()},
            {"notes", notes_words(result.notes)}};
  if (!result.explanations.empty()) json.update(explanation_json(result.explanations[0]));
  if (!result.speeds.empty()) {
    json["speed"] = headline_and_rest(result.speeds, speed_json);
    json["also"] = json["speed"]["also"];
  }
  return json;
}

std::string check_json(const CheckResult& result) { return dump(result_json(result)); }

std::string check_all_json(const std::vector<CheckResult>& results) {
  return dump({{"format", kFormat}, {"labs", json_list(results, result_json)}});
}

std::string run_json(const RunResult& result) {
  Json json{{"format", kFormat},
            {"verdict", name_of(result.verdict)},
            {"exit_code", result.exit_code ? Json(*result.exit_code) : Json()},
            {"findings", json_list(result.findings, finding_json)},
            {"warnings", json_list(result.warnings, warning_json)},
            {"problem", problem_words(result.problem)},
            {"diagnostics", diagnostics_words(result.diagnostics)},
            {"notes", notes_words(result.notes)}};
  json.update(explanation_json(result.explanation));
  json["launches"] = launches_json(result.explanation.launches, result.profile);
  json["timeline"] = timeline_json(result.timeline);
  return dump(json);
}

std::string bench_json(const std::string& gpu, const std::vector<BenchResult>& results) {
  return dump({{"format", kFormat}, {"gpu", gpu}, {"labs", json_list(results, lab_bench_json)}});
}

std::string experiments_json(const std::string& gpu,
                             const std::vector<std::pair<std::string, std::string>>& tables) {
  const auto convert = [](const auto& table) -> Json {
    return {{"name", table.first},
            {"rows", json_list(split(table.second, '\n'),
                               [](const std::string& line) { return Json(split(line, '\t')); })}};
  };
  return dump({{"format", kFormat},
               {"basis", gpu.empty() ? "estimated" : "measured"},
               {"gpu", gpu},
               {"experiments", json_list(tables, convert)}});
}

std::string list_json(const std::vector<LabStatus>& statuses) {
  const auto convert = [](const LabStatus& status) -> Json {
    return {{"lab", status.lab},
            {"title", status.title},
            {"started", status.started},
            {"verdict", status.checked ? Json(status.verdict) : Json()},
            {"complete", status.complete}};
  };
  return dump({{"format", kFormat}, {"labs", json_list(statuses, convert)}});
}

std::string doctor_json(const std::vector<Diagnosis>& diagnoses) {
  const auto convert = [](const Diagnosis& part) -> Json {
    return {{"name", part.subject},
            {"ok", part.ok},
            {"required", part.required},
            {"detail", part.detail}};
  };
  return dump({{"format", kFormat}, {"checks", json_list(diagnoses, convert)}});
}

}  // namespace warplab
