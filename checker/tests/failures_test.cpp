// Code that crashes, hangs or lies gets a plain message, and leaves nothing running.
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kLaunch = "  const dim3 grid(";

CheckResult with_host_code(const std::string& code, const CheckOptions& options) {
  return check(find_lab("1"), edited_sobel({{kLaunch, code + "\n" + kLaunch}}), options);
}

void expect_plain_failures(const CheckOptions& options) {
  const CheckResult crash = with_host_code("*out.data = 1;", options);
  CHECK(crash.verdict == Verdict::Crashed);
  CHECK_CONTAINS(shown(crash), "segmentation fault");

  const CheckResult liar = with_host_code("puts(\"correct\"); exit(0);", options);
  CHECK(liar.verdict == Verdict::Crashed);
  CHECK_CONTAINS(shown(liar), "exited with status 0 in launch(). This happened in case 1 (1×1");

  const CheckResult idle = with_host_code("if (in.width > 0) return;", options);
  CHECK_CONTAINS(shown(idle), "never written");

  const CheckResult refused =
      check(find_lab("1"), edited_sobel({{"kBlockHeight = 16", "kBlockHeight = 128"}}), options);
  CHECK(has_finding(refused, FindingKind::InvalidLaunch));

  const auto with_store = [&](const std::string& store) {
    return check(find_lab("1"), edited_sobel({{"int sum = 0;", "int sum = 0;" + store}}), options);
  };
  for (const char* store :
       {"if (x + y == 0) const_cast<uint8_t*>(in.data)[0] ^= 1;",
        "if (x + y == 0) out.data[-1] = 0;", "if (x + y == 0) out.at(0, out.height) = 0;",
        "if (x + y == 0 && out.width % 16 != 0) out.at(out.width, 0) = 0;",
        "out.data[1LL << 40] = 0;"}) {
    INFO(std::string(store));
    CHECK(has_finding(with_store(store), FindingKind::OutOfBounds));
  }

  const CheckResult endless = with_store("while (*(volatile const uint8_t*)in.data != 0) {}");
  CHECK(endless.verdict == Verdict::Timeout);
  CHECK(has_finding(endless, FindingKind::NoProgress));

  const CheckResult stuck = with_host_code("for (volatile int i = 0; i == 0;) {}", options);
  CHECK(stuck.verdict == Verdict::Timeout);
  CHECK(stuck.findings.empty());
}

void expect_clean_interrupt(const std::string& on) {
  const Course course;
  const fs::path pid_file = course / "pid";
  const std::string code =
      "FILE* f = fopen(getenv(\"PID_FILE\"), \"w\"); fprintf(f, \"%d\", getpid()); fclose(f);"
      "kill(getppid(), SIGINT); pause();\n";
  const Source source =
      edited_sobel({{kLaunch, code + kLaunch},
                    {"#include", "#include <signal.h>\n#include <unistd.h>\n#include"}});
  Command command = course.command({"check", "1", "--on", on, "--file", source.path.string()});
  command.environment["PID_FILE"] = pid_file.string();
  CHECK(run_to_end(command, 120).exit_code == 130);
  CHECK_FALSE(fs::exists("/proc/" + read_file(pid_file)));
}

}  // namespace

LONG_TEST_CASE("on the simulator, failures get plain messages") {
  expect_plain_failures(simulated());
}
TEST_CASE("on the simulator, Ctrl-C leaves nothing running") {
  expect_clean_interrupt("simulator");
}

TEST_CASE("work that is done on the host meets no target") {
  const CheckResult result = with_host_code(
      "static uint8_t copy[1 << 20]; cudaMemcpy(copy, in.data, min(in.pitch * in.height, 1 << 20), "
      "cudaMemcpyDeviceToHost);",
      simulated());
  CHECK(result.verdict == Verdict::Correct);
  CHECK_FALSE(result.targets.at(0).value.has_value());
  CHECK_CONTAINS(shown(result), "the host does the work");
}

LONG_TEST_CASE("a kernel that stores new values for ever is ended by its steps") {
  const CheckResult result = check(
      find_lab("1"),
      edited_sobel({{"int sum = 0;",
                     "int sum = 0; for (unsigned n = 0;; ++n) *(volatile uint8_t*)out.data = n;"}}),
      simulated());
  CHECK(has_finding(result, FindingKind::NoProgress));
}

TEST_SUITE("gpu") {
  TEST_CASE("on a GPU, failures get plain messages") { expect_plain_failures(gpu_only()); }
  TEST_CASE("on a GPU, Ctrl-C leaves nothing running") { expect_clean_interrupt("gpu"); }
}

}  // namespace warplab::testing
