// warplab-confine [OPTION VALUE]... -- PROGRAM [ARGUMENT]...
// Gives up what a submission must not have, and becomes the program. It runs inside bubblewrap, or
// with `--read` and `--device` in its place. instructor/sandbox/sandbox.cpp is its only caller.
#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "instructor/confine/system_calls.hpp"
#include "instructor/sandbox/landlock.hpp"

namespace warplab {
namespace {

using Options = std::map<std::string, std::vector<std::string>>;

void require(bool done, const std::string& what) {
  if (done) return;
  std::fprintf(stderr, "warplab-confine: cannot %s: %s\n", what.c_str(), std::strerror(errno));
  _exit(127);
}

// Whatever the instructor's shell or Slurm left open.
void close_all_from(int first) {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : descriptors) {
    if (descriptor >= first) close(descriptor);
  }
}

// The parent watches finer limits, and these hold between its looks.
void set_limits(rlim_t largest_file) {
  const std::map<int, rlim_t> limits{{RLIMIT_FSIZE, largest_file},
                                     {RLIMIT_NPROC, 8192},
                                     {RLIMIT_NOFILE, 1024},
                                     {RLIMIT_CPU, 3600}};
  for (const auto& [resource, most] : limits) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
    require(setrlimit(resource, &limit) == 0, "set a limit");
  }
}

// Unless that user could not reach the files, as when they are in root's home.
void become_nobody(const std::vector<std::string>& paths, const std::string& scratch) {
  constexpr uid_t kNobody = 65534;
  if (geteuid() != 0 || setgroups(0, nullptr) != 0 || setresgid(kNobody, kNobody, 0) != 0) return;
  const bool can =
      setresuid(kNobody, kNobody, 0) == 0 &&
      std::all_of(paths.begin(), paths.end(),
                  [](const std::string& path) { return access(path.c_str(), F_OK) == 0; }) &&
      access(scratch.c_str(), F_OK) == 0;
  require(setresuid(0, 0, 0) == 0 && setresgid(0, 0, 0) == 0, "be root again");
  if (!can || chown(scratch.c_str(), kNobody, kNobody) != 0) return;
  require(setgid(kNobody) == 0 && setuid(kNobody) == 0, "become the user nobody");
}

void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none{};
  require(syscall(SYS_capset, &header, none.data()) == 0, "drop capabilities");
}

void confine_files(Options& options) {
  if (landlock::version() <= 0) return;
  const landlock::Ruleset rules;
  const auto allow = [&](const std::vector<std::string>& paths, uint64_t rights) {
    for (const std::string& path : paths)
      require(rules.allow(path.c_str(), rights), "allow " + path);
  };
  allow(options["--read"], landlock::kRead);
  allow({"/proc", "/dev/urandom", "/dev/zero"}, landlock::kRead);
  allow(options["--device"], landlock::kRead | landlock::kWriteFile);
  // The GPU's driver names its threads.
  allow({"/dev/null", "/proc/self/task"},
        landlock::kRead | landlock::kWriteFile | landlock::kTruncate);
  allow(options["--scratch"], landlock::kAnything);
  require(rules.enforce(), "start Landlock");
}

void confine(Options& options) {
  const std::string scratch = options["--scratch"].at(0);
  const bool alone = !options["--read"].empty();
  close_all_from(3 + std::stoi(options["--descriptors"].at(0)));
  set_limits(std::stoull(options["--largest-file"].at(0)));
  require(chdir(scratch.c_str()) == 0, "enter " + scratch);
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up new privileges");
  if (alone) {
    become_nobody(options["--read"], scratch);
    drop_capabilities();
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // a change of user clears it
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that orphans are still counted
    confine_files(options);
  }
  require(filter_system_calls(), "filter system calls");
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  warplab::Options options;
  int next = 1;
  for (; next + 1 < argc && std::strcmp(argv[next], "--") != 0; next += 2)
    options[argv[next]].emplace_back(argv[next + 1]);
  errno = EINVAL;
  warplab::require(next + 1 < argc, "find a program after --");
  warplab::confine(options);
  execv(argv[next + 1], argv + next + 1);
  warplab::require(false, std::string("run ") + argv[next + 1]);
}
