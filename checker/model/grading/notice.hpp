// Things about a grading that the instructor should know. None of them stops it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warplab {

struct Notice {
  enum class Kind : uint8_t {
    // About one run, compared with the one before.
    Remembered,
    FileChanged,
    PlanDamaged,
    SubmissionsKept,
    SubmissionsReplaced,
    ScoresChanged,
    // About the grades.
    IgnoredColumns,
    UnusedAdjustments,
    LatenessUnknown,
    EveryoneLate,
    NothingCompiles,
    NotCompared,
    // About what is uploaded.
    OldRoster,
    NobodyOnRoster,
    ColumnAdded,
    TextColumnAdded,
    NoPointsPossible,
    NoModifiedColumn,
    AboveMaximum,
    ExcuseByHand,
    NoFileForFeedback,
    GroupFeedback,
  };

  Kind kind = Kind::Remembered;
  std::vector<std::string> subjects;  // students, files or columns
};

using Notices = std::vector<Notice>;

// All notices of one kind are joined into one.
void add_notice(Notices& notices, Notice::Kind kind, const std::string& subject = "");

}  // namespace warplab
