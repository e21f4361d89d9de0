#include "instructor/grading/gradescope_metadata.hpp"

#include <optional>
#include <string>

#include "instructor/grading/lateness.hpp"
#include "support/json.hpp"

namespace warplab {
namespace {

// Null if there is no such field.
const Json& field_of(const Json& object, const char* name) {
  static const Json kNull;
  return object.contains(name) ? object[name] : kNull;
}

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

GradescopeMetadata read_gradescope_metadata(const fs::path& results) {
  const fs::path file = fs::absolute(results).lexically_normal().parent_path().parent_path() /
                        "submission_metadata.json";
  if (!fs::exists(file)) return {};
  // Each previous submission comes with its whole report, which is not needed.
  const auto without_reports = [](int, Json::parse_event_t event, const Json& parsed) {
    return event != Json::parse_event_t::key || parsed != "results";
  };
  const Json json = Json::parse(read_file(file), without_reports, false);

  GradescopeMetadata metadata{text_of(field_of(json, "created_at"))};
  const auto allow_due_date_of = [&](const Json& holder) {
    const std::string text = text_of(field_of(field_of(holder, "assignment"), "due_date"));
    const std::optional<Moment> due = moment_in(text);
    const std::optional<Moment> latest = moment_in(metadata.due_at);
    if (due && (!latest || seconds_between(*latest, *due) > 0)) metadata.due_at = text;
  };
  allow_due_date_of(json);
  for (const Json& user : field_of(json, "users")) allow_due_date_of(user);
  for (const Json& previous : field_of(json, "previous_submissions")) {
    const std::optional<double> score = number_in(text_of(field_of(previous, "score")));
    if (score > metadata.earlier_score) metadata.earlier_score = score;
  }
  return metadata;
}

}  // namespace warplab
