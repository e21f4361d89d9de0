#include "report/text/edition_text.hpp"

#include <fmt/format.h>

#include "model/lab/catalog.hpp"
#include "report/text/style.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string range_of_labs(const std::vector<std::string>& labs) {
  if (labs.size() == 1) return "lab " + lab_number(labs[0]);
  return fmt::format("labs {} to {}", lab_number(labs.at(0)), lab_number(labs.back()));
}

std::string backups_text(const EditionUpdate& update) {
  const std::string folder = printable(display_path(update.backup_folder));
  if (!update.knows_edits) {
    return paragraph(fmt::format("If you had edited any of the course's own files, such as a "
                                 "starter.cu, your versions are now in {}",
                                 folder),
                     0);
  }
  std::string text = paragraph(
      "You had edited these files, and the new edition replaces them. Your versions are in " +
          folder,
      0);
  for (const fs::path& file : update.backed_up) text += "  " + printable(file.string()) + "\n";
  return text;
}

}  // namespace

std::string edition_notice(const std::vector<std::string>& labs) {
  return fmt::format(
      "*This is a student edition. It has {}, without the solutions. When your instructor hands\n"
      "out a later edition, [update this folder](docs/install.md#taking-a-later-edition) to keep "
      "your work.*\n",
      range_of_labs(labs));
}

std::string compiling_references_words(size_t labs) {
  return fmt::format("Compiling the references of {}.", counted(labs, "lab"));
}

std::string exported_text(const std::string& folder, const std::vector<std::string>& labs) {
  return fmt::format("A student edition with {} is in {}\n", range_of_labs(labs),
                     printable(folder));
}

std::string update_text(const EditionUpdate& update) {
  if (update.changed_files == 0) return "This folder already has that edition. Nothing changed.\n";
  std::string text = fmt::format("Updated {}. Your kernels and your progress were not changed.\n",
                                 counted(update.changed_files, "file"));
  if (!update.backed_up.empty()) text += backups_text(update);
  if (update.changed_program)
    text += "warplab itself has changed, so your next command will build it again.\n";
  if (update.new_labs.empty()) return text;
  return text + paragraph("New in this edition: " + printable(join(update.new_labs, ", ")), 0);
}

std::string autograder_text(const std::vector<fs::path>& zips, int seconds, int default_seconds) {
  std::string text;
  for (const fs::path& zip : zips)
    text += fmt::format("The autograder to upload is {}\n", printable(zip.string()));
  text += fmt::format("Its time limit is {} s per submission, for the whole run.\n", seconds);
  if (seconds < default_seconds) return text + "That fits Gradescope's default timeout.\n";
  return text + paragraph(fmt::format("Gradescope stops a run after {} minutes by default. Set the "
                                      "assignment's timeout to at least {} minutes, or lower "
                                      "sandbox.seconds in the rubric.",
                                      default_seconds / 60, (seconds / 60) + 1),
                          0);
}

}  // namespace warplab
