#include "report/text/course_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "model/lab/catalog.hpp"
#include "report/text/explanation_text.hpp"
#include "report/text/follow_up_text.hpp"
#include "report/text/terminal.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string state_text(const LabStatus& status) {
  if (!status.started) return "not started";
  if (!status.checked) return "not checked since the last edit";
  std::string text = status.complete ? "complete" : status.verdict;
  if (status.speedup_vs_reference > 0) {
    text += fmt::format(", {:.2f}× the reference's speed{}", status.speedup_vs_reference,
                        status.measured ? "" : " (estimated)");
  }
  return text;
}

std::string next_text(const LabStatus& next) {
  const std::string word = short_name(next.lab);
  if (!next.started) return command_text("start " + word);
  if (!next.checked) return command_text("check " + word);
  return fmt::format("edit {}, and then run {}", display_path(student_file(next.lab)),
                     command_text("check " + word));
}

}  // namespace

std::string start_text(const LabName& lab, bool created) {
  const std::string file = display_path(student_file(lab));
  const std::string word = short_name(lab.name);
  if (!created) {
    return fmt::format(
        "{} is there already, so it was not changed. To go back to the starter code, run: {}\n",
        file, command_text("reset " + word));
  }
  return fmt::format("Read {} and edit {}.\nThen run: {}\n",
                     display_path(lab_folder(lab) / "README.md"), file,
                     command_text("check " + word));
}

std::string reset_text(const LabName& lab, const std::optional<fs::path>& backup) {
  return fmt::format("{} now has the starter code again.{}\n", display_path(student_file(lab)),
                     backup ? " Your own version was saved as " + display_path(*backup) : "");
}

std::string new_lab_text(const LabName& lab) {
  return fmt::format(
      "Created {} and {}. They hold a small working lab for you to change.\n"
      "Try it with `{}`. docs/adding-a-lab.md says what each file is for.\n",
      printable(display_path(lab_folder(lab))), printable(display_path(solution_folder(lab))),
      command_text("check " + short_name(lab.name)));
}

std::string list_text(const std::vector<LabStatus>& statuses, const Style& style) {
  size_t name_width = 0;
  size_t title_width = 0;
  size_t state_width = 0;
  for (const LabStatus& status : statuses) {
    name_width = std::max(name_width, columns_of(status.lab));
    title_width = std::max(title_width, columns_of(status.title));
    state_width = std::max(state_width, columns_of(state_text(status)));
  }
  // The titles give way first in a narrow terminal.
  constexpr size_t kGaps = 6;
  constexpr size_t kShortestTitle = 12;
  title_width = std::min(title_width,
                         text_width() - std::min(text_width(), name_width + state_width + kGaps));
  std::string text;
  for (const LabStatus& status : statuses) {
    const std::string title =
        title_width < kShortestTitle
            ? ""
            : fmt::format("{:<{}}  ", shortened(status.title, title_width), title_width);
    text += fmt::format("{} {:<{}}  {}{}\n", status.complete ? style.tick(true) : "·", status.lab,
                        name_width, title, style.faint(state_text(status)));
  }
  const LabStatus* next = first_unfinished(statuses);
  return text +
         (next != nullptr ? "\nNext: " + next_text(*next) + "\n" : "\nEvery lab is complete.\n");
}

std::string hint_text(const CheckResult& result, const std::optional<HintTopic>& topic,
                      size_t level, const Style& style) {
  if (!topic) {
    return result.complete()
               ? fmt::format("{} is complete, so there are no more hints for it.\n", result.lab)
               : fmt::format(
                     "This lab has no hint for your kernel's problem. To see what is wrong, run: "
                     "{}\n",
                     command_for("explain", result));
  }
  std::string text = fmt::format("{}   hint {} of {}: {}\n", style.bold(result.lab), level,
                                 topic->levels.size(), topic->title);
  const auto missed =
      std::find_if(result.targets.begin(), result.targets.end(),
                   [](const TargetResult& target) { return target.value && !target.met(); });
  if (!result.findings.empty()) text += outcome_text({result.verdict, {result.findings[0]}}, style);
  if (missed != result.targets.end())
    text += fmt::format("  {} {}\n", style.tick(false), target_words(*missed));
  text += "\n";
  const std::string hint =
      replace_all(topic->levels[level - 1], " LAB", " " + short_name(result.lab));
  for (const std::string& line : split(trim(hint), '\n')) {
    if (!starts_with(line, "```")) text += (line.empty() ? "" : "  ") + printable(line) + "\n";
  }
  if (level < topic->levels.size())
    return text + "\nFor the next hint, run this again: " + command_for("hint", result) + "\n";
  const fs::path walkthrough = solution_folder(result.lab) / "README.md";
  return text + "\nThat was the last hint on this topic." +
         (fs::exists(walkthrough)
              ? " The full solution is explained in " + display_path(walkthrough)
              : "") +
         "\n";
}

std::string experiment_text(const Experiment& experiment, const std::string& table,
                            const std::string& gpu, const Style& style) {
  std::vector<size_t> widths;
  for (const std::string& line : split(table, '\n')) {
    const std::vector<std::string> cells = split(line, '\t');
    widths.resize(std::max(widths.size(), cells.size()));
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], columns_of(cells[i]));
  }
  std::string text = fmt::format(
      "{}   {}\n{}\n", style.bold(experiment.name),
      gpu.empty() ? "estimated on the simulator, at a small size" : "measured on the " + gpu,
      paragraph(experiment.question, 2));
  for (const std::string& line : split(table, '\n')) {
    const std::vector<std::string> cells = split(line, '\t');
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths[i] - columns_of(cells[i]), ' ');
      text += i == 0 ? "  " + cells[i] + padding : "   " + padding + cells[i];
    }
    text += "\n";
  }
  return text + "\n";
}

std::string doctor_text(const std::vector<Diagnosis>& diagnoses, const Style& style) {
  std::string text;
  for (const Diagnosis& part : diagnoses) {
    text += fmt::format("{} {:<14} {}\n", part.ok || part.required ? style.tick(part.ok) : "-",
                        part.subject, printable(part.detail));
  }
  return text;
}

}  // namespace warplab
