// Machines with something broken. Each gets a message with the cause, and no verdict that blames
// the student.
#include <array>

#include "judge/compile/host_compiler.hpp"
#include "support/parallel.hpp"
#include "support/toolchain.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

const std::vector<std::string>& quick_check() {
  static const std::vector<std::string> kArguments{"check", "1", "--on", "simulator",
                                                   "--no-timing"};
  return kArguments;
}

}  // namespace

TEST_CASE("a full disk is named, and is not a compile error" * doctest::skip(!can_mount())) {
  const Course course;
  fs::create_directory(course / "small");
  for (const char* variable : {"TMPDIR", "WARPLAB_CACHE"}) {
    Command command = course.command(quick_check());
    command.environment["WARPLAB_CACHE"] = course / "cache";
    command.environment[variable] = course / "small";
    const ProcessResult finished =
        run_with_mount(command, {"--size", "32768", "--tmpfs", course / "small"});
    INFO(finished.output);
    CHECK(finished.exit_code == 2);
    CHECK((contains(finished.output, "is full") || contains(finished.output, "No space left")));
    CHECK_CONTAINS(finished.output, (course / "small").string());
    CHECK_FALSE(contains(finished.output, (course / "cache").string()));
  }
}

TEST_CASE("in a read-only course, a check still gives its verdict" * doctest::skip(!can_mount())) {
  const Course course;
  course.lab({"start", "1"});
  const std::vector<std::string> read_only{"--ro-bind", course / "", course / ""};
  const ProcessResult checked = run_with_mount(course.command(quick_check()), read_only);
  CHECK(checked.exit_code == 0);
  CHECK_CONTAINS(checked.output, "This result was not recorded");
  const ProcessResult started = run_with_mount(course.command({"start", "2"}), read_only);
  CHECK(started.exit_code == 2);
  CHECK_CONTAINS(started.output, "Read-only file system");
}

LONG_TEST_CASE("two checks at once share a cache, and a damaged one is made again") {
  const Course course;
  course.lab({"start", "1"});
  Command command = course.command(quick_check());
  command.environment["WARPLAB_CACHE"] = course / "cache";
  std::array<ProcessResult, 2> both{};
  parallel_for(2, [&](size_t i) { both.at(i) = run_to_end(command, 300); }, 2);
  for (const ProcessResult& finished : both) CHECK_MESSAGE(finished.succeeded(), finished.output);

  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(course / "cache")) {
    if (entry.is_symlink()) {
      fs::remove(entry);
      fs::create_symlink("/nowhere", entry);
    } else if (entry.is_regular_file() && entry.path().filename() != "manifest") {
      fs::resize_file(entry, entry.file_size() / 2);
    }
  }
  CHECK_CONTAINS(must_run(command), "correct (");
}

TEST_CASE("with a driver older than the toolkit, the simulator is used and the cause is told") {
  const Course course;
  write_file(course / "driver.cpp", R"(extern "C" {
    int cuInit(unsigned) { return 0; }
    int cuDriverGetVersion(int* version) { *version = 11040; return 0; } })");
  must_run({{host_compiler(), "-shared", "-fPIC", course / "driver.cpp", "-o",
             course / "libcuda.so.1"}});
  Command command = course.command({"check", "1", "--no-timing"});
  command.environment["LD_LIBRARY_PATH"] = (course / ":").string() + environment("LD_LIBRARY_PATH");
  CHECK_CONTAINS(must_run(command), "the NVIDIA driver supports only CUDA 11.4");
}

TEST_SUITE("gpu") {
  // Changing a GPU's mode needs root, so a stand-in lets only one process at a time claim it.
  TEST_CASE("a GPU in exclusive-process mode still gives a verdict and a speed") {
    const Course course;
    write_file(course / "exclusive.cpp", R"(
      #include <cuda_runtime_api.h>
      #include <dlfcn.h>
      #include <fcntl.h>
      #include <stdlib.h>
      #include <sys/file.h>
      #define REAL(name) ((decltype(&name))dlsym(RTLD_NEXT, #name))
      cudaError_t cudaFree(void* memory) {
        static const int lock = open(getenv("GPU_LOCK"), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        const bool simulated = getenv("WARPLAB_SIM_REPORT") != nullptr;
        if (!simulated && flock(lock, LOCK_EX | LOCK_NB) != 0) return cudaErrorDevicesUnavailable;
        return REAL(cudaFree)(memory);
      }
      cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int device) {
        if (name != cudaDevAttrComputeMode) return REAL(cudaDeviceGetAttribute)(value, name, device);
        *value = cudaComputeModeExclusiveProcess;
        return cudaSuccess;
      })");
    must_run({{host_compiler(), "-shared", "-fPIC", "-I", toolchain().toolkit / "include",
               course / "exclusive.cpp", "-ldl", "-o", course / "exclusive.so"}});
    Command command = course.command({"check", "1", "--on", "gpu", "--json", course / "out.json"});
    command.environment["LD_PRELOAD"] = course / "exclusive.so";
    command.environment["GPU_LOCK"] = course / "lock";
    must_run(command);
    const Json speed = Json::parse(read_file(course / "out.json"))["speed"];
    CHECK(speed["basis"] == "measured");
    CHECK_CONTAINS(speed["notes"].dump(), "one process at a time");
  }
}

}  // namespace warplab::testing
