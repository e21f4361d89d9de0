#include <unistd.h>

#include "support/error.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {

TEST_CASE("a child process's output and exit status come back") {
  const ProcessResult finished =
      run_to_end({{"sh", "-c", "echo out; echo $WORD >&2; exit 3"}, {{"WORD", "err"}}}, 60);
  CHECK(finished.output == "out\nerr\n");
  CHECK(finished.exit_code == 3);
}

TEST_CASE("a child process that prints for ever runs out of time, and its output is capped") {
  const ProcessResult finished = run_to_end({{"yes"}}, 0.5);
  CHECK(finished.cause == ProcessEnd::Cause::OutOfTime);
  CHECK(finished.output.size() < 2 << 20);
}

TEST_CASE("a child process that takes too much memory is stopped") {
  Command command{{"sh", "-c", "exec awk 'BEGIN { for (i = 0; ; i++) a[i] = i }'"}};
  command.memory_limit = 32 << 20;
  CHECK(run_to_end(command, 60).cause == ProcessEnd::Cause::OutOfMemory);
}

TEST_CASE("what a child process started ends with it") {
  const ProcessResult finished = run_to_end({{"sh", "-c", "sleep 600 & echo $!"}}, 60);
  const fs::path command_line = "/proc/" + std::string(trim(finished.output)) + "/cmdline";
  const auto running = [&] {
    return contains(run_to_end({{"cat", command_line}}, 60).output, "600");
  };
  for (int i = 0; i < 500 && running(); ++i) usleep(10'000);
  CHECK_FALSE(running());
}

TEST_CASE("a missing program is named") {
  CHECK_THROWS_WITH_AS(run_to_end({{"no-such-program"}}, 1),
                       "cannot run no-such-program: there is no such program", Error);
}

}  // namespace warplab::testing
