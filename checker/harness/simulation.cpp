#include "harness/simulation.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sandbox/sandbox.hpp"
#include "simulator/environment.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::optional<Culprit> culprit_in(const Json& json) {
  if (!json.contains("thread")) return std::nullopt;
  return Culprit{json.at("file"), json.at("line"), json.at("block"), json.at("thread")};
}

Finding finding_in(const Json& json) {
  Finding finding{json.value("kind", ""), json.at("file"), json.at("line"), json.at("message"),
                  json.value("count", uint64_t{1})};
  finding.kernel = json.value("kernel", "");
  finding.array = json.value("array", "");
  if (json.contains("offset")) finding.offset = json["offset"].get<int64_t>();
  finding.culprit = culprit_in(json);
  if (json.contains("other")) finding.other = culprit_in(json["other"]);
  return finding;
}

void merge(std::vector<Finding>& findings, Finding finding) {
  const auto same = std::find_if(findings.begin(), findings.end(),
                                 [&](const Finding& other) { return finding.repeats(other); });
  if (same != findings.end()) {
    same->count += finding.count;
  } else {
    findings.push_back(std::move(finding));
  }
}

void take_in(Tidings& tidings, const std::string& subject, const Json& body) {
  Finding finding = finding_in(body);
  if (subject == "finding" || subject == "provisional_finding") {
    merge(subject == "finding" ? tidings.findings : tidings.provisional, std::move(finding));
  } else if (subject == "note") {
    if (std::count(tidings.notes.begin(), tidings.notes.end(), finding.message) == 0)
      tidings.notes.push_back(finding.message);
  } else if (subject == "last_store") {
    tidings.last_store = std::move(finding);
  } else {
    (subject == "stopped" ? tidings.stopped : tidings.unsupported) = std::move(finding);
  }
}

// A #line can name any file, and reports quote the lines that are named.
void forget_hidden_files(Tidings& tidings, const Sandbox& sandbox) {
  const auto vet = [&](auto& place) {
    if (!sandbox.may_quote(place.file)) place.file.clear();
  };
  const auto vet_finding = [&](Finding& finding) {
    vet(finding);
    if (finding.other) vet(*finding.other);
  };
  for (Finding& finding : tidings.findings) vet_finding(finding);
  for (Finding& finding : tidings.provisional) vet_finding(finding);
  if (tidings.last_store) vet(*tidings.last_store);
  for (LaunchProfile& launch : tidings.launches) {
    for (LineProfile& line : launch.lines) vet(line);
    for (DeletedLoad& load : launch.deleted_loads) vet(load);
  }
}

std::string at_place(const Finding& event) {
  return event.file.empty() ? "" : fmt::format(" ({}:{})", display_path(event.file), event.line);
}

}  // namespace

Outcome Tidings::outcome() const {
  Outcome outcome;
  for (const Finding& finding : findings) outcome.add(finding);
  if (unsupported) {
    outcome.fail(
        Verdict::Unsupported,
        fmt::format("The simulator lacks {}{}. That is no fault of your code: it needs a GPU.",
                    unsupported->message, at_place(*unsupported)));
  }
  outcome.notes = notes;
  return outcome;
}

std::string Tidings::why_stopped() const {
  return stopped ? stopped->message + at_place(*stopped) + "." : "";
}

Simulation::Simulation(const SimulatorSetup& setup, Command& command, const Sandbox* sandbox)
    : sandbox_(sandbox), file_(memfd_create("warplab-report", MFD_CLOEXEC)) {
  if (write(file_.get(), " ", 1) != 1)
    throw Error("cannot make the simulator's report: {}", std::strerror(errno));
  const fs::path folder = tools_folder() / "simulator";
  if (!fs::is_directory(folder))
    throw Error("the simulator is missing from {}. Build the project again", folder.string());
  const auto pass = [&](const Descriptor& descriptor) {
    command.descriptors.push_back(descriptor.get());
    return std::to_string(2 + command.descriptors.size());
  };
  std::map<std::string, std::string>& variables = command.environment;
  const std::string usual = environment("LD_LIBRARY_PATH");
  // The loader splits its path at colons, so it gets the folder as an open file. But from a
  // sandbox, an open folder would be a way out.
  if (sandbox == nullptr)
    folder_ = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  variables["LD_LIBRARY_PATH"] =
      (sandbox != nullptr ? sandbox->simulator().string() : "/proc/self/fd/" + pass(folder_)) +
      (usual.empty() ? "" : ":" + usual);
  variables[sim::kReportVariable] = pass(file_);
  variables[sim::kLibraryPathsVariable] =
      join({(course_folder() / "common/").string(), (course_folder() / "checker/runner/").string()},
           "\n");
  variables[sim::kDebugPtxVariable] = join({setup.debug_ptx.begin(), setup.debug_ptx.end()}, "\n");
  variables[sim::kCountVariable] = setup.count ? "1" : "";
  variables[sim::kRehearseVariable] = setup.rehearse ? "1" : "";
  if (setup.patience) variables[sim::kPatienceVariable] = std::to_string(*setup.patience);
}

bool Simulation::busy() const {
  char flag = 0;
  return pread(file_.get(), &flag, 1, 0) == 1 && flag == sim::kBusy;
}

Tidings Simulation::read() {
  Tidings tidings;
  std::string text;
  std::array<char, 65536> chunk{};
  for (ssize_t count = 0; (count = pread(file_.get(), chunk.data(), chunk.size(),
                                         static_cast<off_t>(position_))) > 0;) {
    position_ += count;
    text.append(chunk.data(), count);
    const size_t whole = text.rfind('\n') + 1;
    for (const std::string& line : split(text.substr(0, whole), '\n')) {
      try {
        if (!line.empty() && line[0] == sim::kProfileMark) {
          tidings.launches.push_back(deserialise(line.substr(1)));
          continue;
        }
        const Json message = Json::parse(line);
        for (const auto& [subject, body] : message.items()) take_in(tidings, subject, body);
      } catch (const Json::exception&) {
        continue;  // the program wrote to a file that is not its own
      }
    }
    text.erase(0, whole);
  }
  if (sandbox_ != nullptr) forget_hidden_files(tidings, *sandbox_);
  return tidings;
}

}  // namespace warplab
