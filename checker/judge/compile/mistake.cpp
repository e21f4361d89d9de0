#include "judge/compile/mistake.hpp"

#include <vector>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {

std::string Mistake::field(const std::string& name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

Mistake read_mistake(const fs::path& path) {
  struct Change {
    std::vector<std::string> before;
    std::vector<std::string> after;
  };
  Mistake mistake;
  std::vector<Change> changes;
  bool in_change = false;
  for (const std::string& line : split(read_file(path), '\n')) {
    const bool removes = starts_with(line, "- ");
    const bool adds = starts_with(line, "+ ");
    if (removes && (!in_change || !changes.back().after.empty())) changes.emplace_back();
    in_change = removes || (adds && in_change);
    if (in_change) {
      (removes ? changes.back().before : changes.back().after).push_back(line.substr(2));
    } else if (!trim(line).empty() && line[0] != '#') {
      const size_t colon = line.find(':');
      if (adds || colon == std::string::npos) {
        throw Error("{}: cannot understand the line \"{}\"", path.string(), line);
      }
      mistake.fields[line.substr(0, colon)] = trim(line.substr(colon + 1));
    }
  }
  if (mistake.field("base").empty()) throw Error("{} has no \"base:\" line", path.string());

  mistake.text = read_file(course_folder() / mistake.field("base"));
  for (const Change& change : changes) {
    const std::string before = join(change.before, "\n");
    const size_t at = mistake.text.find(before);
    if (at == std::string::npos || mistake.text.find(before, at + 1) != std::string::npos) {
      throw Error("{}: \"{}\" must occur exactly once in {}", path.string(), before,
                  mistake.field("base"));
    }
    mistake.text.replace(at, before.size(), join(change.after, "\n"));
  }
  return mistake;
}

}  // namespace warplab
