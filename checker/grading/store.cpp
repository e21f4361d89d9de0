#include "grading/store.hpp"

#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {

// A field that is added later must have a default, so that older files still open.
NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::None, "none"},
                                     {Basis::Measured, "measured"},
                                     {Basis::Estimated, "estimated"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, width, height, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scoring, out_of, correctness, targets, speed, basis, full_at,
                                   late_penalty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, seed, rounds, sizes, memory_mb, disk_mb, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entrant, id, name, platform, handed_as, late, notes, problem,
                                   key, main, likeness, equals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, lab, scoring, seed, show_seed, entrants, strays, roster,
                                   column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, lab, main, trial, measured, namespaces, readable, secret)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedFinding, kind, file, line, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedTarget, name, met, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, failure, verdict, problem, findings, targets,
                                   targets_judged, dodged, device, speed_basis, time_us,
                                   speedup_vs_starter, speedup_vs_reference, speed_notes, cause,
                                   text, html)

namespace {

constexpr int kFormat = 1;

template <class Value>
void write(const fs::path& file, const Value& value) {
  nlohmann::json json = value;
  json["format"] = kFormat;
  write_file(file, json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n",
             Durability::ThroughPowerLoss);
}

template <class Value>
std::optional<Value> read(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(file));
    if (json.at("format").get<int>() > kFormat)
      throw Error("{} is from a later release of warplab. Update this one", display_path(file));
    return json.get<Value>();
  } catch (const nlohmann::json::exception&) {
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
