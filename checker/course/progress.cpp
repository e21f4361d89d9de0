#include "course/progress.hpp"

#include <algorithm>
#include "compile/source.hpp"
#include "lab/catalog.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

fs::path progress_file() { return state_folder() / "progress.json"; }

[[noreturn]] void report_damage() {
  throw Error("{} is damaged. Delete it and check your labs again; your kernels are not in it",
              display_path(progress_file()));
}

Json load() {
  if (!fs::exists(progress_file())) return {{"format", kFormat}, {"labs", Json::object()}};
  Json json = Json::parse(read_file(progress_file()), nullptr, false);
  if (!json.is_object() || !json["format"].is_number_integer()) report_damage();
  if (json["format"] > kFormat) {
    throw Error("{} is from a later release of warplab. Update this one",
                display_path(progress_file()));
  }
  if (!json["labs"].is_object()) report_damage();
  return json;
}

Standing standing_in(const Lab& lab, const Json& entry) {
  Standing standing{&lab, fs::exists(student_file(lab))};
  try {
    if (!standing.started ||
        entry.value("source_hash", "") != content_hash(load_source(student_file(lab)).text)) {
      return standing;
    }
    return {&lab,
            true,
            true,
            entry.value("verdict", ""),
            entry.value("complete", false),
            entry.value("speedup_vs_reference", 0.0),
            entry.value("measured", false)};
  } catch (const Json::exception&) {
    report_damage();
  }
}

}  // namespace

std::vector<Standing> all_standings() {
  const Json labs = load()["labs"];
  std::vector<Standing> standings;
  for (const Lab& lab : all_labs()) {
    standings.push_back(standing_in(lab, labs.value(lab.name, Json::object())));
  }
  return standings;
}

const Standing* first_unfinished(const std::vector<Standing>& standings) {
  for (const Standing& standing : standings) {
    if (!standing.complete) return &standing;
  }
  return nullptr;
}

int record_hint(const Lab& lab, const std::string& topic) {
  const FileLock lock(state_folder() / "lock");
  Json json = load();
  try {
    Json& taken = json["hints"][lab.name][topic];
    const int count = taken.is_null() ? 1 : std::clamp(taken.get<int>(), 0, 1000) + 1;
    taken = count;
    write_file(progress_file(), dump(json));
    return count;
  } catch (const Json::exception&) {
    report_damage();
  }
}

void record_check(const Lab& lab, const CheckResult& result) {
  if (fs::path(result.file) != fs::weakly_canonical(student_file(lab))) return;
  const FileLock lock(state_folder() / "lock");
  Json json = load();
  Json entry{{"source_hash", result.source_hash},
             {"verdict", name_of(result.verdict)},
             {"complete", result.complete()}};
  if (!result.speeds.empty()) {
    entry["speedup_vs_reference"] = result.speeds[0].speedup_vs_reference;
    entry["measured"] = result.speeds[0].measured;
  }
  json["labs"][lab.name] = entry;
  write_file(progress_file(), dump(json));
}

}  // namespace warplab
