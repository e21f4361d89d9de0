#include "report/trace/trace_json.hpp"

#include <array>
#include <cmath>
#include <variant>

#include "report/json/result_json.hpp"
#include "report/trace/trace_guide.hpp"
#include "report/trace/trace_words.hpp"
#include "report/words/problem_words.hpp"

namespace warplab {
namespace {

Json value_json(const Trace& trace, const TraceValue& value) {
  if (std::holds_alternative<std::monostate>(value)) return nullptr;
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* number = std::get_if<uint64_t>(&value)) return *number;
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && std::isfinite(*real)) return *real;
  return value_words(trace, value);  // a pointer, "inf" or "nan"
}

Json row_json(const Trace& trace, int row) {
  return json_list(trace.rows[row],
                   [&](const TraceValue& value) { return value_json(trace, value); });
}

Json offsets_json(const WarpRequest& request, const TraceArray& array) {
  Json offsets = Json::array();
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const bool is_known = has_bit(request.lanes, lane) && array.space != TraceArray::Space::None;
    offsets.push_back(is_known ? Json(request.offsets[lane]) : Json());
  }
  return offsets;
}

Json access_json(const Trace& trace, const TraceAccess& access) {
  constexpr std::array kOptimized{"same", "changed", "removed", "not-compared"};
  const TraceArray& array = trace.arrays[access.array];
  Json json{{"kind", name_of(access.kind)},
            {"array", array_label(array)},
            {"space", name_of(array.space)},
            {"lanes", access.request.lanes},
            {"bytes", access.request.bytes},
            {"element_bytes", array.element_size},
            {"offsets", offsets_json(access.request, array)},
            {"values", json_list(access.values, [&](int row) { return row_json(trace, row); })},
            {"stray", access.stray},
            {"unwritten", access.unwritten},
            {"optimized", kOptimized.at(static_cast<size_t>(access.optimized))}};
  const WarpRequest& real = access.real_request();
  if (access.changed_to) json["optimized_bytes"] = real.bytes;
  if (real.cost == 0) return json;
  const std::string unit =
      std::array{"sectors", "wavefronts", "addresses"}.at(static_cast<size_t>(array.space));
  json[unit] = real.cost;
  json["fewest_" + unit] = real.least_cost;
  return json;
}

Json step_json(const Trace& trace, const TraceStep& step, int64_t number) {
  Json values = Json::object();
  for (const TraceVariable& variable : step.variables)
    values[trace.names[variable.name]] = row_json(trace, variable.row);
  return {{"step", number},
          {"file", trace.lines[step.line].file},
          {"line", trace.lines[step.line].line},
          {"function", trace.names[step.function]},
          {"active", step.active},
          {"barrier", step.barrier},
          {"values", std::move(values)},
          {"accesses",
           json_list(step.accesses,
                     [&](const TraceAccess& access) { return access_json(trace, access); })},
          {"accesses_left_out", step.accesses_left_out}};
}

Json warp_json(const Trace& trace, const WarpTrace& warp) {
  constexpr std::array kEnds{"exited", "stopped", "endless", "too-long"};
  int64_t number = warp.first_step;
  return {{"block", warp.block.xyz},
          {"warp", warp.warp},
          {"first_step", warp.first_step},
          {"total_steps", warp.total_steps},
          {"end", kEnds.at(static_cast<size_t>(warp.end))},
          {"steps", json_list(warp.steps, [&](const TraceStep& step) {
             return step_json(trace, step, number++);
           })}};
}

Json mark_json(const std::optional<TraceMark>& mark) {
  if (!mark) return nullptr;
  return {{"in_other", mark->warp == 1}, {"step", mark->step}, {"lane", mark->lane}};
}

}  // namespace

std::string trace_json(const TraceResult& result) {
  Json json{{"format", 1},
            {"kernel", nullptr},
            {"block", nullptr},
            {"warp", nullptr},
            {"verdict", name_of(result.verdict)},
            {"findings", json_list(result.findings, finding_json)},
            {"problem", problem_words(result.problem)},
            {"diagnostics", diagnostics_words(result.diagnostics)},
            {"launches", result.launches}};
  if (const std::optional<TracedCase>& traced = result.lab_case)
    json.update({{"lab", traced->lab}, {"case", traced->number}, {"seed", traced->seed}});
  if (!result.trace) {
    json["steps"] = Json::array();
    return dump(json);
  }
  const Trace& trace = *result.trace;
  for (size_t i = 0; i < trace.findings.size(); ++i) {
    json["findings"][i]["at"] = mark_json(trace.findings[i].own);
    json["findings"][i]["other_at"] = mark_json(trace.findings[i].other);
  }
  json.update({{"kernel", trace.kernel},
               {"launch", trace.launch},
               {"grid", trace.grid},
               {"block_size", trace.block_size},
               {"opens_at", opening_mark(trace).step}});
  json.update(warp_json(trace, trace.warps.front()));
  json["other"] = trace.warps.size() > 1 ? warp_json(trace, trace.warps[1]) : Json();
  return dump_line(json) + "\n";  // indented, each lane's value would take a line
}

}  // namespace warplab
