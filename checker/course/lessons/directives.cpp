#include <algorithm>

#include "course/lessons/generated.hpp"
#include "course/lessons/recorded.hpp"
#include "judge/compile/lab_loader.hpp"
#include "report/html/warp_drawing.hpp"
#include "report/text/explanation_text.hpp"
#include "report/text/mismatch_text.hpp"
#include "report/text/terminal.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/cause_words.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string fenced(const char* language, const std::string& text) {
  const std::vector<std::string> lines = split(text.substr(text.find_first_not_of('\n')), '\n');
  size_t indent = std::string::npos;
  for (const std::string& line : lines) {
    if (!starts_with(line, "#")) indent = std::min(indent, line.find_first_not_of(' '));
  }
  std::string block = fmt::format("```{}\n", language);
  for (const std::string& line : lines)
    block += line.substr(std::min({indent, line.find_first_not_of(' '), line.size()})) + "\n";
  return block + "```\n";
}

class Directive {
 public:
  Directive(const std::vector<std::string>& words, const fs::path& page, const Checker& checker,
            std::map<fs::path, std::string>& figures)
      : words_(words), page_(page), checker_(checker), figures_(figures) {}

  std::string text() {
    const std::string& verb = word(0);
    if (verb == "bench") return bench_table();
    if (verb == "ladder") return ladder_table(lab());
    if (verb == "experiment") return experiment_table(word(1));
    if (verb == "chart")
      return figure("A bar for each version's time, down to the floor",
                    ladder_chart(lab(), std::stoul(word(2))));
    if (verb == "targets") return targets();
    if (verb == "code") return code();
    if (verb == "warp") return warp();
    if (verb == "cause") return cause();
    if (verb == "counters")
      return fenced("text", counters_text(explanation().launches, h100_profile(), Style()));
    if (verb == "findings") return findings();
    if (verb == "check") return check_output();
    throw Error("there is no such directive");
  }

 private:
  const std::string& word(size_t index) const {
    if (index >= words_.size()) throw Error("it needs more words");
    return words_[index];
  }
  const Lab& lab() const { return find_lab(word(1)); }

  // "starter", "problem", "reference", a step's number or a mistake's name.
  fs::path file() const {
    const std::string& name = word(2);
    if (name == "starter") return starter_file(lab());
    if (name == "problem") return lab_folder(lab()) / "problem.hpp";
    if (name == "reference") return reference_file(lab());
    if (name.size() == 1) return step_files(lab()).at(std::stoul(name) - 1);
    return solution_folder(lab()) / "mistakes" / (name + ".edit");
  }
  const Explanation& explanation() const { return checker_(lab(), file()).explanations.at(0); }

  int line_with(const std::string& part, int from = 1) const {
    const std::vector<std::string> lines = split(load_source(file()).text, '\n');
    for (int line = from; line <= static_cast<int>(lines.size()); ++line) {
      if (contains(lines[line - 1], part)) return line;
    }
    throw Error("no line of {} has \"{}\"", display_path(file()), part);
  }

  std::string figure(const std::string& description, const std::string& svg) {
    std::string name;
    for (const char c : join(words_, "-")) {
      if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-') name += c;
    }
    const fs::path path = course_folder() / "slides/figures" / (name + ".svg");
    figures_[path] = svg;
    return fmt::format("![{}]({})\n", replace_all(description, "`", ""),
                       path.lexically_relative(page_.parent_path()).string());
  }

  std::string targets() const {
    const CheckResult& starter = checker_(lab(), starter_file(lab()));
    std::vector<std::vector<std::string>> rows{{"target", "the starter has"}};
    for (const TargetResult& target : starter.targets)
      rows.push_back({target_name(target), target_value_words(target)});
    return markdown_table(rows);
  }

  // From the line with one text to the next with another, and some more.
  std::string code() const {
    const Source source = load_source(file());
    const int first = line_with(word(3));
    const int last = line_with(word(4), first) + (words_.size() > 5 ? std::stoi(word(5)) : 0);
    std::string text;
    for (int line = first; line <= last; ++line) text += source.line(line) + "\n";
    return fenced("cpp", text);
  }

  // The costliest request of that kind on the first line with that text that makes one.
  std::string warp() {
    const std::vector<std::string> kinds{"load",     "store", "shared-load", "shared-store",
                                         "constant", "fetch", "branch"};
    const auto kind = static_cast<WarpSample::Kind>(std::find(kinds.begin(), kinds.end(), word(3)) -
                                                    kinds.begin());
    const Source source = load_source(file());
    for (const LaunchProfile& launch : explanation().launches) {
      if (words_.size() > 5 && &launch != &explanation().launches.at(std::stoul(word(5)) - 1))
        continue;
      for (const LineProfile& line : launch.lines) {
        if (line.sample(kind) == nullptr || !contains(source.line(line.line), word(4))) continue;
        const Drawing drawing = draw(*line.sample(kind), DrawingColours::Own);
        return figure(drawing.caption, drawing.svg) + "\n*" + drawing.caption + "*\n";
      }
    }
    throw Error("no such line makes such a request");
  }

  std::string cause() const {
    for (const auto* causes :
         {&explanation().causes, &explanation().minor_causes, &explanation().deleted_loads}) {
      for (const Cause& found : *causes) {
        if (name_of(found.kind) == word(3) &&
            (words_.size() < 5 || contains(cause_words(found).evidence, word(4))))
          return fenced("text", cause_text(found, "", Style()));
      }
    }
    throw Error("explain does not give that cause");
  }

  std::string findings() const {
    const CheckResult& result = checker_(lab(), file());
    if (result.findings.empty()) throw Error("there is no finding");
    const bool table = result.mismatch && words_.size() > 3;
    return fenced("text", table ? mismatch_text(*result.mismatch, Style())
                                : outcome_text({result.verdict, {result.findings[0]}}, Style()));
  }

  // As from the course's folder, through the launcher.
  std::string check_output() const {
    CheckResult result = checker_(lab(), file());
    result.file = file().lexically_relative(course_folder());
    const std::string text =
        replace_all(check_text(result, Style()), display_path(result.file), result.file);
    return fenced("text", replace_all(text, "next: " + command_text(""), "next: ./lab "));
  }

  const std::vector<std::string>& words_;
  const fs::path& page_;
  const Checker& checker_;
  std::map<fs::path, std::string>& figures_;
};

}  // namespace

std::string expand(const std::vector<std::string>& words, const fs::path& page,
                   const Checker& checker, std::map<fs::path, std::string>& figures) {
  return Directive(words, page, checker, figures).text();
}

}  // namespace warplab
