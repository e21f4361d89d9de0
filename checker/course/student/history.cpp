#include "course/student/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"

namespace warplab {
namespace {

constexpr int kHistoryFormat = 1;

// Calls `work` with the lab's entry, and saves any change that it makes.
void with_history(const Lab& lab, const std::function<void(Json&)>& work) {
  // Outside a workspace, an installed copy has no folder of the user's to write to.
  if (is_installed() && course_folder() == original_course_folder()) return;
  const fs::path file = state_folder() / "history.json";
  const FileLock lock(state_folder() / "lock");
  try {
    Json json = fs::exists(file) ? Json::parse(read_file(file)) : Json{{"format", kHistoryFormat}};
    if (json.at("format").get<int>() > kHistoryFormat)
      throw Error("{} was written by a later release of warplab", display_path(file));
    const Json before = json.value("labs", Json::object()).value(lab.name, Json::object());
    Json entry = before;
    work(entry);
    if (entry == before) return;
    json["labs"][lab.name] = entry;
    write_file(file, dump(json));
  } catch (const Json::exception&) {
    throw Error("{} is damaged, and can safely be deleted", display_path(file));
  }
}

// The totals over the counted case that a student is likely to be working on.
Json counters_of(const CheckResult& result) {
  const Counters total = total_of(result.counted);
  return {
      {"instructions", total.instructions},
      {"double_precision_instructions", total.double_instructions},
      {"global_load_requests", total.global_load_requests},
      {"global_load_sectors", total.global_load_sectors},
      {"global_store_requests", total.global_store_requests},
      {"global_store_sectors", total.global_store_sectors},
      {"shared_memory_wavefronts", total.shared_wavefronts()},
      {"bank_conflict_wavefronts", total.shared_wavefronts() - total.fewest_shared_wavefronts()},
      {"texture_requests", total.texture_requests},
      {"local_memory_requests", total.local_requests},
      {"atomic_requests", total.atomic_requests},
      {"divergent_branches", total.divergent_branches},
      {"barriers", total.barriers}};
}

// Times are compared only if they have the same basis.
std::string basis_of(const CheckResult& result) {
  if (result.speeds.empty()) return "";
  return result.speeds[0].measured ? "measured on " + result.device_name
                                   : "estimated for " + result.estimated_for;
}

Json figures_of(const CheckResult& result) {
  Json figures{{"file", result.file},
               {"basis", basis_of(result)},
               {"times", Json::object()},
               {"targets", Json::object()},
               {"counters", result.counted.empty() ? Json::object() : counters_of(result)}};
  for (const Speed& speed : result.speeds) figures["times"][speed.name] = speed.time_us;
  for (const TargetResult& target : result.targets) {
    if (target.value && std::isfinite(*target.value)) figures["targets"][target.id] = *target.value;
  }
  return figures;
}

// Two times that differ by less than this share count as the same.
double noise_in_times(const CheckResult& result) {
  double noise = 0.01;
  for (const Speed& speed : result.speeds) {
    if (speed.measured) noise = std::max({noise, 0.02, 2 * speed.spread});
  }
  return noise;
}

std::vector<Change> changes_between(const Json& before, const Json& after, double time_noise) {
  constexpr double kSmallestChange = 0.005;
  std::vector<Change> changes;
  const auto compare = [&](Change::Kind kind, const char* key, double least_share) {
    for (const auto& item : after.at(key).items()) {
      if (!before.at(key).contains(item.key())) continue;
      const Change change{kind, item.key(), before.at(key).at(item.key()), item.value()};
      if (std::abs(change.after - change.before) > least_share * std::abs(change.before))
        changes.push_back(change);
    }
  };
  if (before.at("basis") == after.at("basis")) compare(Change::Kind::Time, "times", time_noise);
  compare(Change::Kind::Target, "targets", kSmallestChange);
  compare(Change::Kind::Counter, "counters", kSmallestChange);
  return changes;
}

// Whether the kernel was run, so that the verdict says something about it.
bool was_judged(const CheckResult& result) {
  return result.verdict != Verdict::CompileError && result.verdict != Verdict::Unsupported;
}

}  // namespace

std::optional<uint64_t> kept_seed(const Lab& lab, const fs::path& file) {
  std::optional<uint64_t> seed;
  with_history(lab, [&](const Json& entry) {
    const Json seeds = entry.value("failing_seeds", Json::object());
    for (const std::string& name : {entry.value("last_file", std::string()),
                                    fs::weakly_canonical(fs::absolute(file)).string()}) {
      if (seeds.contains(name)) seed = seeds.at(name).get<uint64_t>();
    }
  });
  return seed;
}

void remember_seed(const Lab& lab, const CheckResult& result) {
  if (!was_judged(result)) return;
  with_history(lab, [&](Json& entry) {
    Json seeds = Json::object();
    const Json stored = entry.value("failing_seeds", Json::object());
    const bool has_passed = result.verdict == Verdict::Correct && !result.only_case;
    for (const auto& item : stored.items()) {
      const bool is_fixed = has_passed && item.key() == result.file && item.value() == result.seed;
      std::error_code unreadable;
      if (!is_fixed && fs::exists(item.key(), unreadable)) seeds[item.key()] = item.value();
    }
    if (result.verdict != Verdict::Correct) seeds[result.file] = result.seed;
    entry["failing_seeds"] = seeds;
    entry["last_file"] = result.file;
  });
}

std::optional<SincePreviousCheck> compare_with_previous(const Lab& lab, const CheckResult& result) {
  std::optional<SincePreviousCheck> since;
  if (result.only_case || !was_judged(result)) return since;
  with_history(lab, [&](Json& entry) {
    const Json check{{"file", result.file},
                     {"source_hash", result.source_hash},
                     {"verdict", name_of(result.verdict)},
                     {"failed_cases", result.failed_cases()}};
    const Json previous = std::exchange(entry["previous"], check);
    if (!previous.is_null())
      since = {previous.at("file"), previous.at("verdict"), previous.at("failed_cases")};
    if (result.verdict == Verdict::Correct) {
      const Json figures = figures_of(result);
      const Json earlier = std::exchange(entry["figures"], figures);
      if (since && !earlier.is_null()) {
        since->compared_file = earlier.at("file").get<std::string>();
        since->changes = changes_between(earlier, figures, noise_in_times(result));
      }
    }
    if (since && previous == check && since->changes.empty())
      since.reset();  // the same check again
  });
  return since;
}

}  // namespace warplab
