#include "report/json/case_json.hpp"

#include <array>

namespace warplab {
namespace {

Json excerpt_json(const Excerpt& excerpt) {
  return {{"name", excerpt.name},   {"channels", excerpt.channels}, {"extent", excerpt.extent},
          {"first", excerpt.first}, {"size", excerpt.size},         {"values", excerpt.values}};
}

Json change_json(const Change& change) {
  constexpr std::array kKinds{"time", "target", "counter"};
  return {{"kind", kKinds.at(static_cast<size_t>(change.kind))},
          {"id", change.id},
          {"before", change.before},
          {"after", change.after},
          {"better", change.is_better()}};
}

}  // namespace

Json case_result_json(const CaseResult& result) {
  constexpr size_t kPrintedPerCase = 8192;
  return {{"number", result.number},
          {"name", result.name},
          {"group", name_of(result.group)},
          {"repeated", result.is_repeated},
          {"passed", result.passed},
          {"findings", json_list(result.findings, [](FindingKind kind) { return name_of(kind); })},
          {"printed", result.printed.substr(0, kPrintedPerCase)}};
}

Json case_view_json(const CaseView& view) {
  const auto setting_json = [](const ShownSetting& setting) -> Json {
    return {{"name", setting.name}, {"rows", setting.rows}, {"values", setting.values}};
  };
  const auto actual_json = [](const ActualValue& actual) {
    return actual.mark && actual.mark != Mark::Unwritten ? Json(actual.value) : Json();
  };
  const auto mark_json = [](const ActualValue& actual) {
    constexpr std::array kMarks{"right", "wrong", "unwritten"};
    return actual.mark ? kMarks.at(static_cast<size_t>(*actual.mark)) : "unknown";
  };
  return {{"launch", view.launch},
          {"sampled", view.is_sample},
          {"settings", json_list(view.settings, setting_json)},
          {"inputs", json_list(view.inputs, excerpt_json)},
          {"expected", excerpt_json(view.expected)},
          {"actual", json_list(view.actual, actual_json)},
          {"marks", json_list(view.actual, mark_json)}};
}

Json since_previous_json(const SincePreviousCheck& since) {
  return {{"file", since.file},
          {"verdict", since.verdict},
          {"failed_cases", since.failed_cases},
          {"changes", json_list(since.changes, change_json)}};
}

}  // namespace warplab
