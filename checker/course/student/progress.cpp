#include "course/student/progress.hpp"

#include <algorithm>
#include "judge/compile/lab_loader.hpp"
#include "judge/compile/source.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;

fs::path progress_file() { return state_folder() / "progress.json"; }

[[noreturn]] void report_damage() {
  throw Error(
      "{} is damaged. Delete it, and check your labs again. It holds only your progress, so no "
      "kernel will be lost",
      display_path(progress_file()));
}

Json load() {
  if (!fs::exists(progress_file())) return {{"format", kFormat}, {"labs", Json::object()}};
  Json json = Json::parse(read_file(progress_file()), nullptr, false);
  if (!json.is_object() || !json["format"].is_number_integer()) report_damage();
  if (json["format"] > kFormat) {
    throw Error("{} was written by a later release of warplab. Update warplab to read it",
                display_path(progress_file()));
  }
  if (!json["labs"].is_object()) report_damage();
  return json;
}

// The first release hashed a file that is not UTF-8 without decoding it.
bool has_hash(const fs::path& file, const std::string& hash) {
  return hash == content_hash(load_source(file).text) ||
         hash == content_hash(with_unix_line_ends(read_file(file)));
}

LabStatus status_in(const std::string& lab, const Json& entry) {
  LabStatus status{lab, lab_title(lab), fs::exists(student_file(lab))};
  try {
    status.checked = status.started && has_hash(student_file(lab), entry.value("source_hash", ""));
    if (!status.checked) return status;
    status.verdict = entry.value("verdict", "");
    status.complete = entry.value("complete", false);
    status.speedup_vs_reference = entry.value("speedup_vs_reference", 0.0);
    status.measured = entry.value("measured", false);
    return status;
  } catch (const Json::exception&) {
    report_damage();
  }
}

}  // namespace

std::vector<LabStatus> all_lab_statuses() {
  const Json labs = load()["labs"];
  std::vector<LabStatus> statuses;
  for (const std::string& lab : lab_names())
    statuses.push_back(status_in(lab, labs.value(lab, Json::object())));
  return statuses;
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
  if (result.only_case || fs::path(result.file) != fs::weakly_canonical(student_file(lab))) return;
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
