#include "course/student/hints.hpp"

#include "model/lab/catalog.hpp"
#include "support/encoding.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A mistake in the arithmetic shows only for some values, which a later launch may be the first to
// get.
bool is_arithmetic(const ErrorPattern& pattern) {
  return pattern.kind == ErrorPattern::Kind::WrappedPast255 ||
         pattern.kind == ErrorPattern::Kind::Rounding;
}

// The keys of the topics that would fit, the most specific first.
std::vector<std::string> keys_for(const CheckResult& result) {
  if (!result.findings.empty()) {
    const Finding& first = result.findings[0];
    if (result.fails_only_when_large) return {"large sizes", name_of(first.kind)};
    const auto* wrong = std::get_if<finding::WrongOutput>(&first.details);
    const bool has_pattern = wrong != nullptr && !wrong->patterns.empty();
    if (result.fails_only_when_repeated && !(has_pattern && is_arithmetic(wrong->patterns[0])))
      return {"repeated launches", name_of(first.kind)};
    if (!has_pattern) return {name_of(first.kind)};
    return {name_of(wrong->patterns[0].kind), name_of(first.kind)};
  }
  if (result.verdict != Verdict::Correct) return {name_of(result.verdict)};
  for (size_t i = 0; i < result.targets.size(); ++i) {
    const TargetResult& target = result.targets[i];
    if (!target.met()) return {"target " + target.id, "target " + std::to_string(i + 1), "target"};
  }
  if (!result.is_fast_enough()) return {"not fast enough"};
  return result.meets_stretch_goal() ? std::vector<std::string>()
                                     : std::vector<std::string>{"stretch"};
}

}  // namespace

std::vector<HintTopic> parse_hints(const std::string& markdown) {
  std::vector<HintTopic> topics;
  bool in_level = false;
  for (const std::string& line : split(markdown, '\n')) {
    const size_t mark = line.find("<!--");
    if (starts_with(line, "## ") && mark != std::string::npos) {
      topics.push_back({std::string(trim(line.substr(mark + 4, line.rfind("-->") - mark - 4))),
                        std::string(trim(line.substr(3, mark - 3)))});
    } else if (starts_with(line, "<details>") && !topics.empty()) {
      topics.back().levels.emplace_back();
      in_level = true;
    } else if (starts_with(line, "</details>")) {
      in_level = false;
    } else if (in_level && !contains(line, "]: <>")) {
      topics.back().levels.back() += line + "\n";
    }
  }
  return topics;
}

std::optional<HintTopic> topic_for(const Lab& lab, const CheckResult& result) {
  for (const fs::path& file : {lab_folder(lab) / "hints.md", course_folder() / "labs/hints.md"}) {
    if (!fs::exists(file)) continue;
    const std::vector<HintTopic> topics = parse_hints(decode_text(read_file(file)));
    for (const std::string& key : keys_for(result)) {
      for (const HintTopic& topic : topics) {
        if (topic.key == key && !topic.levels.empty()) return topic;
      }
    }
  }
  return std::nullopt;
}

}  // namespace warplab
