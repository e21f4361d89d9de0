#include "instructor/sandbox/sandbox.hpp"

#include <algorithm>
#include "instructor/sandbox/landlock.hpp"
#include "instructor/sandbox/view.hpp"
#include "model/protocol/simulator_environment.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

// The launcher unpacks one beside us where the system has none.
std::optional<fs::path> find_bubblewrap() {
  const std::optional<fs::path> system = find_program("bwrap");
  return system ? system : find_program(tools_folder() / "bwrap");
}

void add(std::vector<std::string>& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
}

// A new session keeps the terminal out of reach, and the new network has only its own loopback.
std::vector<std::string> bubblewrap() {
  return {find_bubblewrap().value_or("bwrap"),
          "--unshare-all",
          "--die-with-parent",
          "--new-session",
          "--cap-drop",
          "ALL",
          "--proc",
          "/proc",
          "--dev",
          "/dev"};
}

std::vector<std::string> in_namespaces(const std::vector<fs::path>& view,
                                       const std::vector<fs::path>& devices,
                                       const fs::path& scratch) {
  std::vector<std::string> words = bubblewrap();
  for (const fs::path& path : view) add(words, {"--ro-bind", path, path});
  for (const fs::path& device : devices) add(words, {"--dev-bind", device, device});
  // What bubblewrap makes for itself is in memory, and would have no limit. Root can write to
  // /proc/sys even with no capabilities.
  add(words, {"--bind", scratch, scratch, "--remount-ro", "/", "--remount-ro", "/dev",
              "--ro-bind-try", "/proc/sys", "/proc/sys", "--"});
  return words;
}

void set_environment(Command& command, const fs::path& scratch, bool with_gpu) {
  std::vector<const char*> kept{"PATH", "LD_LIBRARY_PATH"};
  if (with_gpu) kept.insert(kept.end(), {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"});
  for (const char* name : kept) {
    if (const char* value = std::getenv(name)) command.environment.emplace(name, value);
  }
  command.inherit_environment = false;
  command.environment["HOME"] = command.environment["TMPDIR"] = scratch;
  command.environment["CUDA_HOME"] = toolchain().toolkit;
  // The cores are shared among submissions, and the simulator's threads count against the limit.
  command.environment[sim::kThreadsVariable] = "2";
}

}  // namespace

std::string why_no_namespaces() {
  if (!find_bubblewrap())
    return "bubblewrap is not installed (`./lab grade` fetches it, or run: sudo apt-get install "
           "bubblewrap)";
  const TemporaryFolder scratch;
  Command probe{in_namespaces(without_secrets(system_view(), {}), {}, scratch.path())};
  probe.arguments.emplace_back("/bin/true");
  const ProcessResult finished = run_to_end(probe, 60);
  if (finished.succeeded()) return "";
  return fmt::format("bubblewrap cannot make its namespaces here ({})", trim(finished.output));
}

std::string weak_confinement() {
  const char* limits =
      "Submissions have no network, and the usual limits on time, memory, processes and disk. ";
  return limits +
         std::string(landlock::version() > 0
                         ? "Landlock keeps them from your files, but they can see the names of "
                           "your processes."
                         : "This Linux kernel has no Landlock, so they can read and change any "
                           "file that you can. If you are root, they run as the user \"nobody\".");
}

Sandbox::Sandbox(SandboxRules rules) : rules_(std::move(rules)) {
  fs::create_directory(sources());
  fs::create_directory(cache());
  fs::create_directory_symlink(tools_folder() / "simulator", simulator());
  std::vector<fs::path> wanted = system_view();
  wanted.insert(wanted.end(), rules_.readable.begin(), rules_.readable.end());
  for (const char* tool : {"warplab-confine", "warplab-runner", "simulator"})
    wanted.push_back(tools_folder() / tool);
  wanted.push_back(folder_.path());
  view_ = without_secrets(wanted, rules_.secret);
  if (!rules_.namespaces) fs::permissions(folder_.path(), fs::perms(0711));  // for nobody
}

fs::path Sandbox::share(const fs::path& file) const {
  const std::string content = read_file(file);
  fs::path copy = cache() / "shared" / content_hash(content);
  write_file(copy, content);
  return copy;
}

void Sandbox::confine(Command& command, const fs::path& scratch, GpuAccess gpu) const {
  const bool with_gpu = gpu == GpuAccess::Allowed;
  std::vector<fs::path> view = view_;
  if (with_gpu) view.emplace_back("/sys");
  const std::vector<fs::path> devices = with_gpu ? gpu_devices() : std::vector<fs::path>();

  std::vector<std::string> words;
  if (rules_.namespaces) words = in_namespaces(view, devices, scratch);
  add(words, {tools_folder() / "warplab-confine", "--descriptors",
              std::to_string(command.descriptors.size()), "--largest-file",
              std::to_string(rules_.disk_mb << 20U), "--scratch", scratch});
  if (!rules_.namespaces) {
    for (const fs::path& path : view) add(words, {"--read", path});
    for (const fs::path& device : devices) add(words, {"--device", device});
  }
  add(words, {"--", find_program(command.arguments[0]).value_or(command.arguments[0])});
  words.insert(words.end(), command.arguments.begin() + 1, command.arguments.end());

  command.arguments = std::move(words);
  command.relays_signals = rules_.namespaces;
  command.memory_limit = rules_.memory_mb << 20U;
  command.tree_limits = {rules_.threads, rules_.disk_mb << 20U, scratch};
  set_environment(command, scratch, with_gpu);
}

bool Sandbox::may_quote(const fs::path& file) const {
  // By its name alone, since a link in the scratch folder could be pointed elsewhere later.
  const auto below = [&](const fs::path& place) {
    return file == file.lexically_normal() && lies_under(file, fs::weakly_canonical(place));
  };
  return below(sources()) || std::any_of(rules_.readable.begin(), rules_.readable.end(), below);
}

void Sandbox::throw_if_broken(const std::string& output) const {
  if (starts_with(output, "bwrap: ") || starts_with(output, "warplab-confine: "))
    throw Error("the sandbox failed: {}", trim(output));
}

}  // namespace warplab
