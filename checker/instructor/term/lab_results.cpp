#include "instructor/term/lab_results.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace warplab {
namespace {

constexpr int kResultsFormat = 1;

// Gradings of earlier releases lack some of the fields.
template <class T>
T field_or(const Json& entry, const char* name, const T& otherwise) {
  const auto found = entry.find(name);
  return found == entry.end() || found->is_null() ? otherwise : found->get<T>();
}

TermScore score_in(const Json& entry) {
  using Status = TermScore::Status;
  if (field_or(entry, "excused", false)) return {Status::Excused};
  if (const Json kept = field_or(entry, "kept_score", Json()); !kept.is_null())
    return {Status::Graded, kept.get<double>(), /*from_platform=*/true};
  if (!entry.contains("score")) return {Status::Missing};
  if (entry.at("score").is_null()) return {Status::Ungraded};
  return {Status::Graded, entry.at("score").get<double>()};
}

}  // namespace

LabResults read_lab_results(const fs::path& folder) {
  const fs::path file = folder / "results.json";
  if (!fs::exists(folder)) throw Error("there is no folder {}", folder.string());
  if (!fs::exists(file) && fs::exists(folder / "work/plan.json"))
    throw Error("the grading in {} has not finished. Run its `grade` command again",
                folder.string());
  if (!fs::exists(file)) {
    throw Error("{} has no results.json. Give the folders that `grade` wrote with --out",
                folder.string());
  }
  try {
    const Json json = Json::parse(decode_text(read_file(file)));
    if (json.at("format").get<int>() > kResultsFormat)
      throw Error("{} is from a later release of warplab. Update this one", file.string());
    LabResults results{folder, {json.at("lab"), json.at("out_of")}};
    if (!(results.lab.out_of > 0)) throw Error("{}: out_of must be above 0", file.string());
    for (const char* list : {"submissions", "missing"}) {
      for (const Json& entry : json.at(list)) {
        results.students.push_back({entry.at("id"), entry.at("name"),
                                    field_or(entry, "email", std::string()), score_in(entry)});
        results.is_from_moodle |= field_or(entry, "platform", std::string()) == "moodle";
      }
    }
    return results;
  } catch (const Json::exception&) {
    throw Error("{} is damaged. Run its `grade` command again, which writes a new one",
                file.string());
  }
}

}  // namespace warplab
