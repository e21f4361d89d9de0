#include "report/trace/trace_page_data.hpp"

#include <variant>
#include <vector>

#include "report/trace/trace_guide.hpp"
#include "report/trace/trace_words.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

Json array_data(const TraceArray& array) {
  return {{"name", array_label(array)}, {"space", name_of(array.space)},
          {"bytes", array.bytes},       {"elementSize", array.element_size},
          {"pitch", array.pitch},       {"rowBytes", array.row_bytes},
          {"extents", array.extents},   {"alignment", array.alignment}};
}

Json request_data(const WarpRequest& request) {
  return {{"lanes", request.lanes},
          {"bytes", request.bytes},
          {"offsets", request.offsets},
          {"lanesPerPhase", request.lanes_per_phase}};
}

Json access_data(const Trace& trace, const TraceAccess& access) {
  return {{"array", access.array},
          {"kind", name_of(access.kind)},
          {"request", request_data(access.request)},
          {"optimized", access.changed_to ? request_data(*access.changed_to) : Json()},
          {"stray", access.stray},
          {"unwritten", access.unwritten},
          {"values", access.values},
          {"slow", is_slow(trace, access)},
          {"title", access_words(trace, access)},
          {"cost", cost_words(trace, access)},
          {"mistake", mistake_words(trace, access)},
          {"remark", optimized_words(access)}};
}

Json step_data(const Trace& trace, const TraceStep& step) {
  return {
      {"line", step.line},
      {"inside", step.function},
      {"active", step.active},
      {"barrier", step.barrier},
      {"variables",
       json_list(step.variables, [](const TraceVariable& one) { return Json{one.name, one.row}; })},
      {"accesses",
       json_list(step.accesses, [&](const TraceAccess& one) { return access_data(trace, one); })},
      {"accessesLeftOut", step.accesses_left_out}};
}

Json store_data(const Trace& trace, const SharedStore& store) {
  std::vector<std::string> values;
  values.reserve(store.values.size());
  for (const TraceValue& value : store.values) values.push_back(value_words(trace, value));
  return {store.step,   store.array, store.element,
          store.thread, store.line,  store.is_garbage ? Json() : Json(join(values, ", "))};
}

Json warp_data(const Trace& trace, const WarpTrace& warp) {
  return {
      {"warp", warp.warp},
      {"firstStep", warp.first_step},
      {"totalSteps", warp.total_steps},
      {"steps", json_list(warp.steps, [&](const TraceStep& one) { return step_data(trace, one); })},
      {"stores", json_list(warp.shared_stores,
                           [&](const SharedStore& one) { return store_data(trace, one); })},
      {"hasAllLaterStores", warp.has_all_later_stores}};
}

Json mark_data(const TraceMark& mark) {
  Json data{{"side", mark.warp}, {"step", mark.step}, {"lane", mark.lane}};
  if (mark.access) data["access"] = *mark.access;
  return data;
}

}  // namespace

std::string trace_page_data(const Trace& trace) {
  // As text, since a JavaScript number cannot hold every 64-bit integer.
  const auto row_data = [&](const LaneValues& row) {
    return json_list(row, [&](const TraceValue& value) {
      return std::holds_alternative<std::monostate>(value) ? Json()
                                                           : Json(value_words(trace, value));
    });
  };
  Json marks = Json::array();
  for (const TracedFinding& traced : trace.findings) {
    for (const std::optional<TraceMark>& mark : {traced.own, traced.other}) {
      if (mark) marks.push_back(mark_data(*mark));
    }
  }
  const Json data{
      {"blockSize", trace.block_size},
      {"opening", mark_data(opening_mark(trace))},
      {"marks", marks},
      {"arrays", json_list(trace.arrays, array_data)},
      {"lineNumbers", json_list(trace.lines, [](const SourceLine& place) { return place.line; })},
      {"names", trace.names},
      {"rows", json_list(trace.rows, row_data)},
      {"warps",
       json_list(trace.warps, [&](const WarpTrace& one) { return warp_data(trace, one); })}};
  return replace_all(dump_line(data), "<", "\\u003c");
}

}  // namespace warplab
