#include "course/lessons/recorded.hpp"

#include <algorithm>

#include "report/html/templates.hpp"
#include "report/text/style.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using TimeRows = std::vector<std::pair<std::string, double>>;

Json recorded_labs() {
  return Json::parse(read_file(course_folder() / "docs/h100-bench.json")).at("labs");
}

Json recorded(const Lab& lab) {
  for (const Json& entry : recorded_labs()) {
    if (entry.at("lab") == lab.name) return entry;
  }
  throw Error("docs/h100-bench.json has no lab {}", lab.name);
}

// "step 1: shared bins", from "1-shared-bins".
std::string step_title(const std::string& name) {
  return "step " + replace_all(name, "-", " ").insert(1, ":");
}

TimeRows versions_of(const Json& ladder) {
  TimeRows times{{"starter", ladder.at("starter_us")}};
  for (const Json& step : ladder.at("steps"))
    times.emplace_back(step_title(step.at("name")), step.at("time_us"));
  times.emplace_back("reference", ladder.at("reference_us"));
  return times;
}

}  // namespace

std::string markdown_table(const std::vector<std::vector<std::string>>& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    text += "| " + join(row, " | ") + " |\n";
    if (&row != &rows.front()) continue;
    text += "|---";
    for (size_t i = 1; i < row.size(); ++i) text += "|--:";
    text += "|\n";
  }
  return text;
}

std::string bench_table() {
  std::vector<std::vector<std::string>> rows{{"lab", "starter", "reference", "floor",
                                              "against the starter", "of the floor's speed",
                                              "fastest library"}};
  for (const Json& lab : recorded_labs()) {
    const double starter = lab.at("starter_us");
    const double reference = lab.at("reference_us");
    const double floor = lab.at("floor_us");
    const Json& peers = lab.at("peers");
    const auto fastest = std::min_element(
        peers.begin(), peers.end(),
        [](const Json& a, const Json& b) { return a.at("time_us") < b.at("time_us"); });
    rows.push_back({lab.at("lab"), duration_text(starter), duration_text(reference),
                    duration_text(floor), fmt::format("{:.1f}×", starter / reference),
                    fmt::format("{:.0f}%", 100 * floor / reference),
                    fastest == peers.end() ? ""
                                           : fastest->at("name").get<std::string>() + ", " +
                                                 duration_text(fastest->at("time_us"))});
  }
  return markdown_table(rows);
}

std::string ladder_table(const Lab& lab) {
  const Json entry = recorded(lab);
  std::vector<Json> benchmarks{entry};
  benchmarks.insert(benchmarks.end(), entry.at("also").begin(), entry.at("also").end());
  std::vector<std::vector<std::string>> rows{{"on an H100"}};
  for (size_t column = 1; column <= benchmarks.size(); ++column) {
    const Json& ladder = benchmarks[column - 1];
    rows[0].push_back(ladder.at("benchmark"));
    TimeRows times = versions_of(ladder);
    times.emplace_back("floor", ladder.at("floor_us"));
    for (const Json& peer : ladder.at("peers"))
      times.emplace_back(peer.at("name"), peer.at("time_us"));
    for (const auto& time : times) {
      auto row = std::find_if(rows.begin(), rows.end(),
                              [&](const auto& cells) { return cells[0] == time.first; });
      if (row == rows.end()) row = rows.insert(row, {time.first});
      row->resize(benchmarks.size() + 1);
      (*row)[column] = duration_text(time.second);
    }
  }
  return markdown_table(rows);
}

std::string ladder_chart(const Lab& lab, size_t versions) {
  const Json entry = recorded(lab);
  TimeRows times = versions_of(entry);
  times.resize(std::min(versions, times.size()));
  times.emplace_back("floor", entry.at("floor_us"));
  FieldList bars;
  int y = 6;
  for (const auto& [name, time_us] : times) {
    const double length = 400 * time_us / times[0].second;
    bars.emplace_back(Fields{{"name", name},
                             {"is_floor", name == "floor"},
                             {"y", std::to_string(y)},
                             {"text_y", std::to_string(y + 17)},
                             {"length", fmt::format("{:.0f}", length)},
                             {"time_x", fmt::format("{:.0f}", 218 + length)},
                             {"time", duration_text(time_us)}});
    y += 34;
  }
  return render("times.svg", {{"bars", bars},
                              {"height", std::to_string(y + 22)},
                              {"caption_y", std::to_string(y + 12)},
                              {"benchmark", entry.at("benchmark").get<std::string>()}});
}

std::string experiment_table(const std::string& name) {
  const Json experiments =
      Json::parse(read_file(course_folder() / "docs/h100-experiments.json")).at("experiments");
  for (const Json& experiment : experiments) {
    if (experiment.at("name") == name) return markdown_table(experiment.at("rows"));
  }
  throw Error("docs/h100-experiments.json has no experiment {}", name);
}

}  // namespace warplab
