#include "simulator/runtime/report.hpp"

#include <unistd.h>

#include "simulator/environment.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

int report_file() {
  static const int kFile =
      static_cast<int>(std::strtol(environment(kReportVariable).c_str(), nullptr, 10));
  return kFile;
}

void send(const std::string& line) {
  if (write(report_file() > 0 ? report_file() : STDERR_FILENO, line.data(), line.size()) !=
      static_cast<ssize_t>(line.size()))
    give_up();
}

void send(const char* subject, const Json& body) { send(dump({{subject, body}}, -1)); }

void set_flag(char flag) {
  if (report_file() > 0 && pwrite(report_file(), &flag, 1, 0) != 1) give_up();
}

Json place_json(const SourceLine& place) { return {{"file", place.file}, {"line", place.line}}; }

Json party_json(const Launch& launch, const Party& party) {
  const auto triple = [](Dim3 at) { return Json{at.x, at.y, at.z}; };
  Json json = place_json(
      launch.program().sites[party.site != 0 ? party.site : launch.program().kernel_site]);
  json["block"] = triple(launch.shape().grid.at(party.block));
  json["thread"] = triple(launch.shape().block.at(party.thread));
  return json;
}

}  // namespace

void report_finding(const Launch& launch, const Finding& finding) {
  Json json = party_json(launch, finding.party);
  json["kind"] = name_of(finding.kind);
  json["message"] = launch.describe(finding.party) + " " + finding.message;
  json["count"] = finding.count;
  json["kernel"] = launch.program().name;
  if (!finding.array.empty()) json["array"] = finding.array;
  if (finding.offset) json["offset"] = *finding.offset;
  if (finding.other) json["other"] = party_json(launch, *finding.other);
  send("finding", json);
}

void report_host_finding(const char* kind, const SourceLine& place, const std::string& message,
                         bool provisional) {
  Json json = place_json(place);
  json.update({{"kind", kind}, {"message", message}, {"count", 1}});
  send(provisional ? "provisional_finding" : "finding", json);
}

void report_place(const char* subject, const SourceLine& place, const std::string& message) {
  Json json = place_json(place);
  json["message"] = message;
  send(subject, json);
}

void report_profile(const LaunchProfile& profile) {
  send(kProfileMark + serialise(profile) + "\n");
}

void report_unsupported(const std::string& what, const SourceLine& place) {
  report_place("unsupported", place, what);
  give_up();
}

void give_up() {
  std::fflush(nullptr);
  _exit(kGaveUp);
}

Busy::Busy() { set_flag(kBusy); }
Busy::~Busy() { set_flag(' '); }

}  // namespace warplab::sim
