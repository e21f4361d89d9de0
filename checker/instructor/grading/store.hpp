// The folder work/ of a grading's output. Each file in it is written whole, so a run that is killed
// loses only the checks that were under way.
#pragma once

#include <map>
#include <optional>
#include <string>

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

  fs::path plan_file() const { return work() / "plan.json"; }

  // Nothing if the file is missing or damaged. These throw Error for a file from a later release.
  std::optional<Plan> plan() const;
  std::optional<Record> record(const std::string& key) const;
  std::optional<Job> find_job(const std::string& key) const;
  // If the file is damaged, no cell counts as ours.
  std::optional<WrittenCells> written_cells() const;

  // Throws Error if there is none.
  Job job(const std::string& key) const;
  // Texts by their paths. Empty for the key "".
  std::map<std::string, std::string> load_sources(const std::string& key) const;
  // Each student's score in results.json as it is now, by id.
  std::map<std::string, std::optional<double>> reported_scores() const;

  // Whether it has been checked, with no failure of ours.
  bool is_done(const std::string& key) const;

  void save(const Plan& plan) const;
  void save(const WrittenCells& written) const;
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
