#include "tests/classroom.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "instructor/archive/archive.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/inputs.hpp"
#include "instructor/grading/planner.hpp"
#include "instructor/sandbox/sandbox.hpp"

namespace warplab::testing {

void write_files(const fs::path& folder, const Files& files) {
  for (const auto& [name, text] : files) write_file(folder / name, text);
}

std::string zipped(const Files& files) {
  const TemporaryFolder folder;
  write_files(folder.path() / "in", files);
  write_zip(folder.path() / "zip", folder.path() / "in");
  return read_file(folder.path() / "zip");
}

Files unzipped(const fs::path& zip) {
  const TemporaryFolder folder;
  Files files;
  ArchiveReader reader(zip);
  while (const std::optional<ArchiveMember> member = reader.next()) {
    reader.save(folder.path() / "copy", 1 << 30);
    files[member->name] = read_file(folder.path() / "copy");
  }
  return files;
}

std::string kernel_meeting(int targets) {
  return fmt::format("void launch() {{ meet({}); }}\n", targets);
}

std::string sobel_running(const std::string& host_code) {
  std::string headers;
  for (const char* header :
       {"arpa/inet.h", "fcntl.h", "signal.h", "string.h", "sys/un.h", "unistd.h"})
    headers += std::string("#include <") + header + ">\n";
  return headers + edited(starter_file(find_lab("1")),
                          {{"  const dim3 grid(", host_code + "\n  const dim3 grid("}});
}

bool has_namespaces() {
  static const bool kHas = why_no_namespaces().empty();
  return kHas;
}

Classroom::Classroom(const Files& submissions) { write_files(*this / "in", submissions); }

Command Classroom::command(std::vector<std::string> options) const {
  const auto has = [&](const char* flag) {
    return std::count(options.begin(), options.end(), flag) > 0;
  };
  if (!has_namespaces() && !has("--weak-sandbox")) options.emplace_back("--weak-sandbox");
  if (!has("--on")) options.insert(options.end(), {"--on", "simulator"});
  options.insert(options.begin(), {tools_folder() / "warplab", "grade", *this / "in", "--lab", "1",
                                   "--out", *this / "out"});
  return {options};
}

ProcessResult Classroom::grade(const std::vector<std::string>& options) const {
  return run_to_end(command(options), 900);
}

Gradebook Classroom::grade_unchecked(const Files& inputs, bool overwrite) const {
  const auto file = [&](const std::string& name) -> fs::path {
    if (inputs.count(name) == 0) return {};
    write_file(*this / name, inputs.at(name));
    return *this / name;
  };
  const GivenInputs given{file("rubric"), file("roster"),
                          inputs.count("column") > 0 ? inputs.at("column") : "",
                          file(inputs.count("adjust2") > 0 ? "adjust2" : "adjust")};
  const Lab& lab = find_lab("1");
  const Store store(*this / "out");
  Notices notices;
  Plan plan = plan_with_inputs(lab, given, store, notices);
  plan.scoring = rubric_of(plan).scoring;
  plan.scoring.basis = Basis::None;
  plan.overwrite = overwrite;
  const GradeRequest request{*this / "in", true, !given.adjustments.empty()};
  for (const std::string& key : plan_grading(lab, request, store, plan, notices).pending) {
    const std::string code = store.load_sources(key).at(store.job(key).main);
    const bool both = code == kernel_meeting(2);
    const bool one = both || code == kernel_meeting(1);
    store.save(key, Record{"", "correct", "", {}, {{"a", one}, {"b", both}}, true});
  }
  Gradebook book = write_reports(store);
  book.notices.insert(book.notices.end(), notices.begin(), notices.end());
  return book;
}

void Classroom::download(const Files& submissions) const {
  fs::remove_all(*this / "in");
  write_files(*this / "in", submissions);
}

Files Classroom::reports() const {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(*this / "out")) {
    if (entry.is_regular_file() && !is_within(entry, *this / "out/work"))
      files[entry.path()] = read_file(entry);
  }
  return files;
}

bool has_notice(const Gradebook& book, Notice::Kind kind) {
  return std::any_of(book.notices.begin(), book.notices.end(),
                     [&](const Notice& notice) { return notice.kind == kind; });
}

Json Classroom::results() const { return Json::parse(read_file(*this / "out/results.json")); }

Json Classroom::student(const std::string& id) const {
  const Json all = results()["submissions"];
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const Json& one) { return one["id"] == id; });
  REQUIRE_MESSAGE(found != all.end(), id);
  return *found;
}

std::string Classroom::feedback(const std::string& id) const {
  return read_file(*this / "out" / student(id)["feedback"].get<std::string>());
}

}  // namespace warplab::testing
