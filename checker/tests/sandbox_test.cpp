// Each guard, against files and listeners that the test makes itself.
#include "instructor/sandbox/sandbox.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include "instructor/sandbox/landlock.hpp"
#include "instructor/sandbox/view.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(socket_.get(), 8) == 0);
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    port = ntohs(address.sin_port);
  }
  bool was_called() const { return Descriptor(accept(socket_.get(), nullptr, nullptr)).get() >= 0; }

  int port = 0;

 private:
  Descriptor socket_;
};

// A run with no sandbox shows that a script can do its work, so that its failure means something.
enum class Confined : uint8_t { No, Weakly, InNamespaces };

ProcessResult run_script(const std::string& script, Confined how) {
  const Sandbox sandbox({how == Confined::InNamespaces, 100, 20, 30});
  const TemporaryFolder scratch;
  Command command{{"/bin/bash", "-c", script}};
  if (how != Confined::No) sandbox.confine(command, scratch.path(), GpuAccess::Denied);
  return run_to_end(command, 60);
}

void expect_file_guards(Confined how) {
  // Open to every user, so that only the sandbox stands in the way.
  const TemporaryFolder outside;
  const fs::path file = outside.path() / "answers";
  write_file(file, "42");
  for (const fs::path& path : {outside.path(), file}) fs::permissions(path, fs::perms::all);
  const std::string read = fmt::format("cat '{}'", file.string());
  CHECK(run_script(read, Confined::No).output == "42");
  const ProcessResult refused = run_script(read, how);
  CHECK(refused.exit_code == 1);
  CHECK(starts_with(refused.output, "cat: "));

  const std::string damage =
      fmt::format("echo > '{0}'; chmod 0 '{0}'; rm -f '{0}'; echo tried", file.string());
  CHECK(ends_with(run_script(damage, how).output, "tried\n"));
  CHECK(read_file(file) == "42");
  CHECK(fs::status(file).permissions() == fs::perms::all);
  run_script(damage, Confined::No);
  CHECK_FALSE(fs::exists(file));
}

void expect_guards(Confined how) {
  CHECK(run_script("echo a > own && cat own", how).output == "a\n");

  const Listener listener;
  const std::string call = fmt::format("echo > /dev/tcp/127.0.0.1/{}", listener.port);
  CHECK_FALSE(run_script(call, how).succeeded());
  CHECK_FALSE(listener.was_called());
  CHECK(run_script(call, Confined::No).succeeded());
  CHECK(listener.was_called());

  setenv("WARPLAB_TEST_TOKEN", "hush", 1);
  CHECK(run_script("echo $WARPLAB_TEST_TOKEN", how).output == "\n");
  CHECK_FALSE(run_script(fmt::format("kill -0 {}", getpid()), how).succeeded());

  using Cause = ProcessEnd::Cause;
  const std::vector<std::pair<std::string, Cause>> greedy{
      {"x=$(head -c 200000000 /dev/zero | tr '\\0' x)", Cause::OutOfMemory},
      {"for i in {1..40}; do (sleep 50 &); done", Cause::OutOfThreads},
      {"for i in 1 2 3; do head -c 9000000 /dev/zero > $i; done", Cause::OutOfDisk},
      {"exec 5> a 6> b; rm a b; for i in 5 6; do head -c 15000000 /dev/zero >&$i; done",
       Cause::OutOfDisk}};
  for (const auto& [script, cause] : greedy)
    CHECK(run_script(script + "; sleep 50; true", how).cause == cause);
  CHECK(run_script("yes | head -c 9000000", how).output.size() < 2'000'000);
}

void expect_confined_grading(const std::vector<std::string>& options) {
  const Listener listener;
  const Classroom room({});
  const std::string secret = (room / "in/other/kernel.cu").string();
  const std::string reference = reference_file(find_lab("1"));
  const std::string look = fmt::format(
      R"(for (const char* name : {{"{}", "{}"}}) if (open(name, O_RDONLY) >= 0) exit(7);
      for (int fd = 3; fd < 20; ++fd) if (openat(fd, "..", O_RDONLY) >= 0) exit(8);
      sockaddr_in to{{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};
      if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0) exit(9);)",
      secret, reference, listener.port);
  write_files(
      room / "in",
      {{"other/kernel.cu", "the other student's words\n"},
       {"looks.cu", sobel_running(look)},
       {"includes.cu", fmt::format("#define FILE \"{}\"\n#include FILE\n", secret)},
       {"quotes.cu",
        edited(starter_file(find_lab("1")),
               {{"  out.at(x, y) =", fmt::format("#line 1 \"{}\"\nout.at(x, -1) =", secret)}})}});
  const ProcessResult finished = room.grade(options);
  INFO(finished.output);
  CHECK(room.student("looks")["verdict"] == "correct");
  CHECK_FALSE(listener.was_called());
  CHECK(room.student("includes")["verdict"] == "compile-error");
  CHECK(room.student("quotes")["verdict"] == "wrong");
  for (const char* id : {"includes", "quotes"})
    CHECK_FALSE(contains(room.feedback(id), "the other student"));
}

}  // namespace

TEST_CASE("a secret is cut out of the folder that holds it") {
  const TemporaryFolder folder;
  const fs::path top = fs::canonical(folder.path());
  write_files(top, {{"lib/a", ""},
                    {"share/b", ""},
                    {"share/course/solution", ""},
                    {"share/course/common/c", ""}});
  CHECK(
      without_secrets({top, top / "share/course/common", top / "absent"}, {top / "share/course"}) ==
      std::vector{top / "lib", top / "share/b", top / "share/course/common"});
}

TEST_CASE("under bubblewrap, every guard holds" * doctest::skip(!has_namespaces())) {
  expect_guards(Confined::InNamespaces);
  expect_file_guards(Confined::InNamespaces);
}
TEST_CASE("with no namespaces, the guards that are left hold") { expect_guards(Confined::Weakly); }
TEST_CASE("with no namespaces, Landlock guards the files" *
          doctest::skip(landlock::version() <= 0)) {
  expect_file_guards(Confined::Weakly);
}

TEST_CASE("a submission sees no solution, no other student and no network" *
          doctest::skip(!has_namespaces())) {
  expect_confined_grading({});
}

TEST_CASE("where bubblewrap fails, grading needs a flag") {
  const Classroom room(Files{{"ada.cu", ""}});
  write_file(room / "bin/bwrap",
             "#!/bin/sh\necho 'bwrap: No permissions to create new namespace'; exit 1\n");
  fs::permissions(room / "bin/bwrap", fs::perms::owner_all);
  const ProcessResult refused = run_to_end(
      {{tools_folder() / "warplab", "grade", room / "in", "--lab", "1", "--out", room / "out"},
       {{"PATH", (room / "bin:").string() + environment("PATH")}}},
      60);
  CHECK(refused.exit_code == 2);
  CHECK_CONTAINS(refused.output, "No permissions to create new namespace");
  CHECK_CONTAINS(refused.output, "--weak-sandbox");
  CHECK_FALSE(fs::exists(room / "out"));
}

LONG_TEST_CASE("with Landlock alone, a submission sees as little" *
               doctest::skip(landlock::version() <= 0)) {
  expect_confined_grading({"--weak-sandbox"});
}

TEST_SUITE("gpu") {
  TEST_CASE("on a GPU, a submission sees as little" * doctest::skip(!has_namespaces())) {
    expect_confined_grading({"--on", "gpu"});
  }
}

}  // namespace warplab::testing
