#include "instructor/grading/store.hpp"

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {

namespace {

template <class Value>
void put_field(Json& json, const char* name, const Value& value) {
  json[name] = value;
}

template <class Value>
void put_field(Json& json, const char* name, const std::optional<Value>& value) {
  if (value) json[name] = *value;
}

// A field that a file lacks keeps its default, so files from before it was added still open.
template <class Value>
void get_field(const Json& json, const char* name, Value& value) {
  if (json.contains(name)) json.at(name).get_to(value);
}

template <class Value>
void get_field(const Json& json, const char* name, std::optional<Value>& value) {
  if (json.contains(name)) value = json.at(name).get<Value>();
}

}  // namespace

#define WARPLAB_PUT_FIELD(name) put_field(json, #name, value.name);
#define WARPLAB_GET_FIELD(name) get_field(json, #name, value.name);
#define WARPLAB_STORED_FIELDS(Type, ...)                                                          \
  inline void to_json(Json& json, const Type& value) {                                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_PUT_FIELD, __VA_ARGS__))                     \
  }                                                                                               \
  inline void from_json(const Json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_GET_FIELD, __VA_ARGS__))                     \
  }

NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::None, "none"},
                                     {Basis::Auto, "auto"},
                                     {Basis::Measured, "measured"},
                                     {Basis::Estimated, "estimated"}})
WARPLAB_STORED_FIELDS(Shape, width, height, depth)
WARPLAB_STORED_FIELDS(LatePolicy, due, per_day, grace_days, max_penalty)
WARPLAB_STORED_FIELDS(PartialCredit, groups, failing_targets, starter)
WARPLAB_STORED_FIELDS(Scoring, out_of, correctness, targets, speed, basis, full_at, late_penalty,
                      written_points, late, credit)
WARPLAB_STORED_FIELDS(CheckSettings, seed, rounds, sizes, memory_mb, disk_mb, seconds, thorough,
                      every_case)
WARPLAB_STORED_FIELDS(SlurmSettings, options, at_once, per_task)
WARPLAB_STORED_FIELDS(Rubric, scoring, settings, show_seed, has_own_seed, readable, slurm,
                      gradescope_visibility)
WARPLAB_STORED_FIELDS(PlannedSubmission, id, name, platform, submitted_file, late, notes, problem,
                      key, main, fingerprint, equals, is_starter, prefix, submitted_at, due_at)
WARPLAB_STORED_FIELDS(SavedFile, path, text)
WARPLAB_STORED_FIELDS(Plan, lab, scoring, seed, show_seed, submissions, strays, roster, column,
                      rubric, rubric_file, seed_option, roster_path, adjustments, past,
                      roster_is_remembered, overwrite, compares_submissions)
WARPLAB_STORED_FIELDS(WrittenCell, student, value, owns_exported_cell)
WARPLAB_STORED_FIELDS(WrittenCells, heading, roster_hash, cells)
WARPLAB_STORED_FIELDS(Job, lab, main, settings, measured, namespaces, readable, secret)
WARPLAB_STORED_FIELDS(RecordedFinding, kind, file, line, message)
WARPLAB_STORED_FIELDS(RecordedTarget, name, met, value, id)
WARPLAB_STORED_FIELDS(RecordedGroup, name, cases, passed)
WARPLAB_STORED_FIELDS(Record, failure, verdict, problem, findings, targets, targets_judged,
                      counters_unreliable, device, speed_basis, time_us, speedup_vs_starter,
                      speedup_vs_reference, speed_notes, cause, text, html, groups)

namespace {

constexpr int kStoreFormat = 1;

// Format 1 has other names for these fields.
const std::map<std::string, std::string>& stored_names() {
  static const std::map<std::string, std::string> kNames{{"submissions", "entrants"},
                                                         {"submitted_file", "handed_as"},
                                                         {"fingerprint", "likeness"},
                                                         {"settings", "trial"},
                                                         {"counters_unreliable", "dodged"}};
  return kNames;
}

enum class Renaming : uint8_t { ToStored, FromStored };

void rename_fields(Json& json, Renaming renaming) {
  if (!json.is_structured()) return;
  for (Json& inner : json) rename_fields(inner, renaming);
  for (const auto& [own, stored] : stored_names()) {
    const std::string& from = renaming == Renaming::ToStored ? own : stored;
    if (!json.contains(from)) continue;
    Json value = std::move(json[from]);
    json.erase(from);
    json[renaming == Renaming::ToStored ? stored : own] = std::move(value);
  }
}

template <class Value>
void write(const fs::path& file, const Value& value) {
  Json json = value;
  rename_fields(json, Renaming::ToStored);
  json["format"] = kStoreFormat;
  write_file(file, dump(json), Durability::ThroughPowerLoss);
}

template <class Value>
std::optional<Value> read(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    Json json = Json::parse(read_file(file));
    if (json.at("format").get<int>() > kStoreFormat)
      throw Error("{} is from a later release of warplab. Update this one", display_path(file));
    rename_fields(json, Renaming::FromStored);
    return json.get<Value>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Plan> Store::plan() const { return read<Plan>(plan_file()); }

std::optional<Record> Store::record(const std::string& key) const {
  return read<Record>(record_file(key));
}

std::optional<Job> Store::find_job(const std::string& key) const {
  return read<Job>(job_file(key));
}

std::optional<WrittenCells> Store::written_cells() const {
  const fs::path file = work() / "written.json";
  if (!fs::exists(file)) return std::nullopt;
  return read<WrittenCells>(file).value_or(WrittenCells());
}

std::map<std::string, std::string> Store::load_sources(const std::string& key) const {
  std::map<std::string, std::string> files;
  if (key.empty() || !fs::exists(sources(key))) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sources(key))) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(sources(key))] = read_file(entry);
  }
  return files;
}

std::map<std::string, std::optional<double>> Store::reported_scores() const {
  const auto only_scores = [](int, Json::parse_event_t event, const Json& parsed) {
    return event != Json::parse_event_t::key || parsed == "submissions" || parsed == "id" ||
           parsed == "score";
  };
  std::map<std::string, std::optional<double>> scores;
  try {
    std::ifstream file(out_ / "results.json");
    const Json results = Json::parse(file, only_scores);
    for (const Json& one : results.at("submissions")) {
      const Json& score = one.at("score");
      scores[one.at("id")] = score.is_null() ? std::nullopt : std::optional(score.get<double>());
    }
    return scores;
  } catch (const Json::exception&) {
    return {};
  }
}

Job Store::job(const std::string& key) const {
  if (std::optional<Job> job = find_job(key)) return *job;
  throw Error("{} is missing or damaged. Run `grade` again", display_path(job_file(key)));
}

bool Store::is_done(const std::string& key) const {
  const std::optional<Record> found = record(key);
  return found && found->failure.empty();
}

void Store::save(const Plan& plan) const { write(plan_file(), plan); }
void Store::save(const WrittenCells& written) const { write(work() / "written.json", written); }
void Store::save(const std::string& key, const Record& record) const {
  write(record_file(key), record);
}
void Store::save(const std::string& key, const Job& job) const { write(job_file(key), job); }

void Store::save_sources(const std::string& key,
                         const std::map<std::string, std::string>& files) const {
  for (const auto& [name, text] : files) {
    const fs::path file = sources(key) / name;
    if (!fs::exists(file) || read_file(file) != text) write_file(file, text);
  }
}

void Store::forget_record(const std::string& key) const { fs::remove(record_file(key)); }

}  // namespace warplab
