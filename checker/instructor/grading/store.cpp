#include "instructor/grading/store.hpp"

#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {

// A field that is added later must have a default, so that older files still open.
NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::None, "none"},
                                     {Basis::Measured, "measured"},
                                     {Basis::Estimated, "estimated"}})
WARPLAB_JSON_FIELDS(Shape, width, height, depth)
WARPLAB_JSON_FIELDS(Scoring, out_of, correctness, targets, speed, basis, full_at, late_penalty)
WARPLAB_JSON_FIELDS(CheckSettings, seed, rounds, sizes, memory_mb, disk_mb, seconds, thorough)
WARPLAB_JSON_FIELDS(PlannedSubmission, id, name, platform, submitted_file, late, notes, problem,
                    key, main, fingerprint, equals)
WARPLAB_JSON_FIELDS(Plan, lab, scoring, seed, show_seed, submissions, strays, roster, column)
WARPLAB_JSON_FIELDS(Job, lab, main, settings, measured, namespaces, readable, secret)
WARPLAB_JSON_FIELDS(RecordedFinding, kind, file, line, message)
WARPLAB_JSON_FIELDS(RecordedTarget, name, met, value)
WARPLAB_JSON_FIELDS(Record, failure, verdict, problem, findings, targets, targets_judged,
                    counters_unreliable, device, speed_basis, time_us, speedup_vs_starter,
                    speedup_vs_reference, speed_notes, cause, text, html)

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
    Json with_defaults = Value{};
    with_defaults.merge_patch(json);
    return with_defaults.get<Value>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Plan> Store::plan() const { return read<Plan>(work() / "plan.json"); }

std::optional<Record> Store::record(const std::string& key) const {
  return read<Record>(record_file(key));
}

Job Store::job(const std::string& key) const {
  if (std::optional<Job> job = read<Job>(job_file(key))) return *job;
  throw Error("{} is missing or damaged. Run `grade` again", display_path(job_file(key)));
}

bool Store::is_done(const std::string& key) const {
  const std::optional<Record> found = record(key);
  return found && found->failure.empty();
}

void Store::save(const Plan& plan) const { write(work() / "plan.json", plan); }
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
