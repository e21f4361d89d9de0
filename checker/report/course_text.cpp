#include "report/course_text.hpp"

#include <fmt/core.h>

#include "lab/catalog.hpp"

namespace warplab {
namespace {

std::string state_text(const Standing& standing) {
  if (!standing.started) return "not started";
  if (!standing.checked) return "not checked since the last edit";
  std::string text = standing.complete ? "complete" : standing.verdict;
  if (standing.speedup_vs_reference > 0) {
    text += fmt::format(", {:.2f}× the reference{}", standing.speedup_vs_reference,
                        standing.measured ? "" : " (estimated)");
  }
  return text;
}

std::string next_text(const Standing& next) {
  const std::string word = short_name(next.lab->name);
  if (!next.started) return command_text("start " + word);
  if (!next.checked) return command_text("check " + word);
  return fmt::format("edit {}, then {}", display_path(student_file(*next.lab)),
                     command_text("check " + word));
}

}  // namespace

std::string start_text(const Lab& lab, bool created) {
  const std::string file = display_path(student_file(lab));
  const std::string word = short_name(lab.name);
  if (!created) {
    return fmt::format("{} is there already, and was left as it is. To begin again: {}\n", file,
                       command_text("reset " + word));
  }
  return fmt::format("Read {}, edit {}, then: {}\n", display_path(lab_folder(lab) / "README.md"),
                     file, command_text("check " + word));
}

std::string reset_text(const Lab& lab, const std::optional<fs::path>& backup) {
  return fmt::format("{} is the starter again.{}\n", display_path(student_file(lab)),
                     backup ? " Your work is in " + display_path(*backup) : "");
}

std::string list_text(const std::vector<Standing>& standings, const Style& style) {
  std::string text;
  for (const Standing& standing : standings) {
    text += fmt::format("{} {:<22} {:<33} {}\n", standing.complete ? style.tick(true) : "·",
                        standing.lab->name, standing.lab->title, style.faint(state_text(standing)));
  }
  const Standing* next = first_unfinished(standings);
  return text +
         (next != nullptr ? "\nnext: " + next_text(*next) + "\n" : "\nEvery lab is complete.\n");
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
