// The folder work/ of a grading's output. Each file in it is written whole, so a run that is killed
// loses only the checks that were under way.
#pragma once

#include <map>

#include "model/grading/plan.hpp"
#include "support/files.hpp"

namespace warplab {

class Store {
 public:
  explicit Store(const fs::path& out) : out_(fs::weakly_canonical(fs::absolute(out))) {}

  const fs::path& out() const { return out_; }
  fs::path work() const { return out_ / "work"; }
  fs::path sources(const std::string& key) const { return work() / "sources" / key; }
  fs::path lock(const std::string& name) const { return work() / "locks" / name; }

  // None if there is none yet. These throw Error for a file from a later release.
  std::optional<Plan> plan() const;
  // None if it is damaged, too.
  std::optional<Record> record(const std::string& key) const;
  Job job(const std::string& key) const;

  // Whether it has been checked, with no failure of ours.
  bool is_done(const std::string& key) const;

  void save(const Plan& plan) const;
  void save(const std::string& key, const Record& record) const;
  void save(const std::string& key, const Job& job) const;
  void save_sources(const std::string& key, const std::map<std::string, std::string>& files) const;
  void forget_record(const std::string& key) const;

 private:
  fs::path record_file(const std::string& key) const {
    return work() / "records" / (key + ".json");
  }
  fs::path job_file(const std::string& key) const { return work() / "jobs" / (key + ".json"); }

  fs::path out_;
};

}  // namespace warplab
