#include "report/grades/score_words.hpp"

#include <fmt/format.h>

#include <string>

#include "model/lab/catalog.hpp"
#include "report/grades/csv.hpp"
#include "support/text.hpp"

namespace warplab {

std::string ungraded_words(Ungraded reason) {
  switch (reason) {
    case Ungraded::NotChecked:
      return "It was not checked, which happens when a Slurm task is cancelled. Run the same "
             "command again.";
    case Ungraded::CheckFailed:
      return "It could not be checked: ";
    case Ungraded::TargetsNotCounted:
      return "It is correct on the GPU, but the simulator could not count its targets.";
    case Ungraded::NoSpeed:
      return "It is correct, but its speed could not be found.";
    case Ungraded::DaysLateUnknown:
      return "It is late, and the penalty depends on the number of days, which the download does "
             "not give. The instructor enters the days in the column \"late\" of --adjust.";
    case Ungraded::Unfinished:
      return "The autograder was stopped before it finished.";
  }
  return "";
}

std::string other_lab_words(const std::string& lab) {
  return fmt::format("This file seems to be written for lab {} ({}).", short_name(lab), lab);
}

std::string group_part_name(const RecordedGroup& group) {
  return fmt::format("correct on the {} cases{}", group.name,
                     group.passed == group.cases
                         ? ""
                         : fmt::format(" ({} of {} passed)", group.passed, group.cases));
}

std::string target_part_name(const RecordedTarget& target, double share) {
  if (!target.met || share == 1) return target.name;
  return fmt::format("{} (met, but a kernel that fails a case earns {}% of this)", target.name,
                     points_text(100 * share));
}

std::string lateness_words(const Lateness& lateness) {
  if (!lateness.is_late()) return "";
  return lateness.days > 0 ? counted(lateness.days, "day") + " late" : "late";
}

std::string late_part_name(const Lateness& lateness, double share) {
  if (lateness.days == 0) return "handed in late";
  return fmt::format("handed in {}, which costs {}%", lateness_words(lateness),
                     points_text(100 * share));
}

std::string manual_part_name(double score) {
  return "the instructor set the score to " + points_text(score);
}

}  // namespace warplab
