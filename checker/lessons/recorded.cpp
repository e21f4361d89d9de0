#include "lessons/recorded.hpp"

#include <algorithm>

#include "report/markup.hpp"
#include "report/style.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Rungs = std::vector<std::pair<std::string, double>>;

Json recorded_labs() {
  return Json::parse(read_file(course_folder() / "docs/h100-bench.json")).at("labs");
}

Json recorded(const Lab& lab) {
  for (const Json& entry : recorded_labs()) {
    if (entry.at("lab") == lab.name) return entry;
  }
  throw Error("docs/h100-bench.json has no lab {}", lab.name);
}

Rungs versions_of(const Json& ladder) {
  Rungs rungs{{"starter", ladder.at("starter_us")}};
  for (const Json& step : ladder.at("steps"))
    rungs.emplace_back(
        "step " + replace_all(step.at("name").get<std::string>(), "-", " ").insert(1, ":"),
        step.at("time_us"));
  rungs.emplace_back("reference", ladder.at("reference_us"));
  return rungs;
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
  std::vector<Json> ladders{entry};
  ladders.insert(ladders.end(), entry.at("also").begin(), entry.at("also").end());
  std::vector<std::vector<std::string>> rows{{"on an H100"}};
  for (size_t column = 1; column <= ladders.size(); ++column) {
    const Json& ladder = ladders[column - 1];
    rows[0].push_back(ladder.at("benchmark"));
    Rungs rungs = versions_of(ladder);
    rungs.emplace_back("floor", ladder.at("floor_us"));
    for (const Json& peer : ladder.at("peers"))
      rungs.emplace_back(peer.at("name"), peer.at("time_us"));
    for (const auto& rung : rungs) {
      auto row = std::find_if(rows.begin(), rows.end(),
                              [&](const auto& cells) { return cells[0] == rung.first; });
      if (row == rows.end()) row = rows.insert(row, {rung.first});
      row->resize(ladders.size() + 1);
      (*row)[column] = duration_text(rung.second);
    }
  }
  return markdown_table(rows);
}

std::string ladder_chart(const Lab& lab, size_t versions) {
  const Json entry = recorded(lab);
  Rungs rungs = versions_of(entry);
  rungs.resize(std::min(versions, rungs.size()));
  rungs.emplace_back("floor", entry.at("floor_us"));
  std::string shapes;
  int y = 6;
  for (const auto& [name, time_us] : rungs) {
    const double length = 400 * time_us / rungs[0].second;
    shapes += fmt::format(
        R"(<text x="200" y="{0}" text-anchor="end">{1}</text><rect x="210" y="{2}" width="{3:.0f}" height="24" fill="{4}"/><text x="{5:.0f}" y="{0}">{6}</text>)",
        y + 17, escaped(name), y, length, name == "floor" ? "#8a949e" : "#0b5cad", 218 + length,
        duration_text(time_us));
    y += 34;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{0}" viewBox="0 0 700 {0}" font-family="sans-serif" font-size="15"><rect width="700" height="{0}" fill="#fff"/>{1}<text x="210" y="{2}" fill="#57606a" font-size="12">{3}, measured on an H100</text></svg>)",
      y + 22, shapes, y + 12, escaped(entry.at("benchmark").get<std::string>()));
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
