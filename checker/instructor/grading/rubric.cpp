#include "instructor/grading/rubric.hpp"

#include "instructor/grading/lateness.hpp"
#include "instructor/grading/sheet.hpp"
#include "judge/results/case_result.hpp"
#include "model/lab/catalog.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace warplab {

Rubric load_rubric(const fs::path& file, const Lab& lab) {
  if (file.empty()) return {};
  return parse_rubric(read_instructor_file(file), file.string(), lab);
}

namespace {

constexpr int64_t kFormat = 1;

// What a value must be, in words.
struct InvalidValue {
  std::string what;
};

using Setter = std::function<void(const toml::node&)>;

template <class T>
Setter number(T& field, double least, double most) {
  return [&field, least, most](const toml::node& node) {
    const bool whole = std::is_integral_v<T>;
    const double value = node.is_number() ? node.value_or(least - 1) : least - 1;
    if ((whole && !node.is_integer()) || !(value >= least && value <= most))
      throw InvalidValue{
          fmt::format("a {}number from {:.10g} to {:.10g}", whole ? "whole " : "", least, most)};
    field = static_cast<T>(value);
  };
}

Setter texts(std::vector<std::string>& field, const char* start, const char* example) {
  return [=, &field](const toml::node& node) {
    const InvalidValue wanted{fmt::format("a list such as [\"{}\"]", example)};
    if (!node.is_array()) throw InvalidValue(wanted);
    for (const toml::node& item : *node.as_array()) {
      field.push_back(item.value_or(std::string()));
      if (!starts_with(field.back(), start)) throw InvalidValue(wanted);
    }
  };
}

bool truth_in(const toml::node& node) {
  const std::optional<bool> truth = node.value_exact<bool>();
  if (!truth) throw InvalidValue{"true or false"};
  return *truth;
}

// Returns its position among the names.
size_t choice_in(const toml::node& node, const std::vector<std::string>& names) {
  const auto found =
      std::find(names.begin(), names.end(), lower_case(node.value_or(std::string())));
  if (found == names.end()) throw InvalidValue{"one of \"" + join(names, "\", \"") + "\""};
  return found - names.begin();
}

Basis basis_in(const toml::node& node) {
  return static_cast<Basis>(choice_in(node, {"auto", "measured", "estimated", "none"}));
}

std::string visibility_in(const toml::node& node) {
  const std::vector<std::string> names{"visible", "after_due_date", "after_published", "hidden"};
  return names[choice_in(node, names)];
}

// One of TOML's own dates, or the same in quotes.
std::string date_in(const toml::node& node) {
  std::ostringstream text;
  text << node.value_or(std::string());
  if (node.is_date()) text << *node.as_date();
  if (node.is_date_time()) text << *node.as_date_time();
  if (!moment_in(text.str()))
    throw InvalidValue{"a date with the year first, such as 2026-03-01 or \"2026-03-01 17:00\""};
  return text.str();
}

// One date, or a table with a date per lab.
std::string due_date_in(const toml::node& node, const Lab& lab) {
  if (!node.is_table()) return date_in(node);
  std::string due;
  for (const auto& [key, value] : *node.as_table()) {
    const std::string date = date_in(value);
    // An edition may lack the other labs, so a name that fits no lab cannot be an error.
    const std::string word(key.str());
    if (word == lab.name || key_of(word) == key_of(lab_number(lab.name)) ||
        word == lab.name.substr(lab.name.find('-') + 1))
      due = date;
  }
  if (due.empty())
    throw InvalidValue{
        fmt::format("a date, or a table that has a date for lab {}", lab_number(lab.name))};
  return due;
}

Shape size_in(const toml::node& node, const Lab& lab) {
  constexpr size_t kMostCells = 1 << 22;
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() < 2 || list->size() > 3)
    throw InvalidValue{"a list of sizes, such as [[640, 3], [5, 700]]"};
  std::array<int, 3> sides{1, 1, 1};
  for (size_t i = 0; i < list->size(); ++i) number(sides.at(i), 1, 32768)((*list)[i]);
  const Shape size{sides[0], sides[1], sides[2]};
  Random random(1);
  if (size.cells() > kMostCells || lab.cases_of_size(size, random).empty()) {
    throw InvalidValue{
        fmt::format("sizes of output that {} allows, of at most {} values, and {} is not", lab.name,
                    kMostCells, size.name())};
  }
  return size;
}

std::map<std::string, Setter> setters(Rubric& rubric, const Lab& lab) {
  Scoring& scoring = rubric.scoring;
  CheckSettings& settings = rubric.settings;
  const auto seed = [&](const toml::node& node) {
    const int64_t value = node.value_exact<int64_t>().value_or(-1);
    if (value < 0) throw InvalidValue{"a whole number, of at most 18 digits"};
    settings.seed = value;
    rubric.has_own_seed = true;
  };
  const auto show_seed = [&](const toml::node& node) { rubric.show_seed = truth_in(node); };
  const auto sizes = [&](const toml::node& node) {
    if (!node.is_array()) size_in(node, lab);
    for (const toml::node& item : *node.as_array()) settings.sizes.push_back(size_in(item, lab));
  };
  const auto due = [&](const toml::node& node) { scoring.late.due = due_date_in(node, lab); };
  const auto visibility = [&](const toml::node& node) {
    rubric.gradescope_visibility = visibility_in(node);
  };
  std::map<std::string, Setter> known{
      {"format", [](const toml::node&) {}},  // checked before the rest
      {"written_points", number(scoring.written_points, 0, 1e6)},
      {"late.due", due},
      {"late.per_day", number(scoring.late.per_day, 0, 1)},
      {"late.grace_days", number(scoring.late.grace_days, 0, 366)},
      {"late.max_penalty", number(scoring.late.max_penalty, 0, 1)},
      {"credit.failing_targets", number(scoring.credit.failing_targets, 0, 1)},
      {"credit.starter", number(scoring.credit.starter, 0, 1)},
      {"gradescope.visibility", visibility},
      {"out_of", number(scoring.out_of, 0.01, 1e6)},
      {"late_penalty", number(scoring.late_penalty, 0, 1)},
      {"weights.correctness", number(scoring.correctness, 0, 1e6)},
      {"weights.targets", number(scoring.targets, 0, 1e6)},
      {"weights.speed", number(scoring.speed, 0, 1e6)},
      {"speed.basis", [&](const toml::node& node) { scoring.basis = basis_in(node); }},
      {"speed.full_at", number(scoring.full_at, 0.01, 2)},
      {"cases.seed", seed},
      {"cases.show_seed", show_seed},
      {"cases.rounds", number(settings.rounds, 1, 20)},
      {"cases.sizes", sizes},
      {"cases.thorough", [&](const toml::node& node) { settings.thorough = truth_in(node); }},
      {"sandbox.memory_mb", number(settings.memory_mb, 512, 1e6)},
      {"sandbox.disk_mb", number(settings.disk_mb, 64, 1e6)},
      {"sandbox.seconds", number(settings.seconds, 1, 86400)},
      {"sandbox.readable", texts(rubric.readable, "/", "/apps/gcc")},
      {"slurm.options", texts(rubric.slurm.options, "--", "--partition=short")},
      {"slurm.at_once", number(rubric.slurm.at_once, 1, 1000)},
      {"slurm.per_task", number(rubric.slurm.per_task, 1, 1000)}};
  for (const CaseGroup group : kCaseGroups) {
    const std::string name = name_of(group);
    known["credit.groups." + name] = [&scoring, name](const toml::node& node) {
      double weight = 0;
      number(weight, 0, 1e6)(node);
      if (weight > 0) scoring.credit.groups[name] = weight;
    };
  }
  return known;
}

void apply(const toml::table& table, const std::string& section,
           const std::map<std::string, Setter>& known, const std::string& name) {
  for (const auto& [key, node] : table) {
    const std::string path = section + std::string(key.str());
    const auto line = key.source().begin.line;
    const auto below = known.lower_bound(path + ".");
    if (node.is_table() && below != known.end() && starts_with(below->first, path + ".")) {
      apply(*node.as_table(), path + ".", known, name);
    } else if (const auto setter = known.find(path); setter != known.end()) {
      try {
        setter->second(node);
      } catch (const InvalidValue& wanted) {
        throw Error("{}:{}: {} must be {}", name, line, path, wanted.what);
      }
    } else {
      std::vector<std::string> keys;
      for (const auto& entry : known) {
        if (starts_with(entry.first, section)) keys.push_back(entry.first);
      }
      throw Error("{}:{}: there is no key \"{}\". The keys are: {}", name, line, path,
                  join(keys, ", "));
    }
  }
}

}  // namespace

Rubric parse_rubric(const std::string& text, const std::string& name, const Lab& lab) {
  Rubric rubric;
  try {
    const toml::table table = toml::parse(text);
    if (const toml::node* format = table.get("format");
        format != nullptr && format->value_exact<int64_t>() != kFormat) {
      throw Error("{}:{}: this warplab reads rubrics of format {}. Update warplab to read this one",
                  name, format->source().begin.line, kFormat);
    }
    apply(table, "", setters(rubric, lab), name);
    if (const toml::node* written = table.get("written_points");
        written != nullptr && rubric.scoring.written_points >= rubric.scoring.out_of)
      throw Error("{}:{}: written_points must be less than out_of, which includes them", name,
                  written->source().begin.line);
    rubric.settings.every_case = rubric.scoring.credit.needs_every_case();
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", name, error.source().begin.line, error.description());
  }
  return rubric;
}

}  // namespace warplab
