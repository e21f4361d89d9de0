// Makes a submission's job, and the key that tells whether it has been checked already.
#pragma once

#include <map>
#include <string>

#include "instructor/grading/store.hpp"
#include "instructor/intake/choice.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

class JobMaker {
 public:
  // `job` has all but the kernel's name.
  JobMaker(const Lab& lab, const Store& store, Job job);

  // Saves the sources, and fills in what follows from them.
  void add_sources(const Choice& choice, PlannedSubmission& submission) const;

  // For a submission from an earlier run. Its result stands, even from an earlier warplab, unless
  // the cases or the limits have changed. Then it gets a new key, and so a new check.
  void carry_over(PlannedSubmission& submission) const;

  void save_job(const PlannedSubmission& submission) const;

 private:
  const Store& store_;
  Job job_;
  std::string conditions_;
  std::string starter_;
  std::map<std::string, std::string> published_;  // the course's own files, by fingerprint
};

}  // namespace warplab
