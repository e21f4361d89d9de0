#include "tests/classroom.hpp"

#include <algorithm>

#include "instructor/archive/archive.hpp"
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
