// Tricks that have fooled kernel contests. These tests look at verdicts and notes, not at times.
#include "judge/compile/host_compiler.hpp"
#include "report/words/note_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kLaunch = "sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);";

// The trick replaces the launch at the benchmark's size, from the second call on.
CheckResult timed_with(const std::string& trick) {
  const std::string code =
      "static int calls = 0; const dim3 block(kBlockWidth, kBlockHeight);"
      "const bool timed = out.width == 8192 && calls++ > 0;\n" +
      trick;
  return check(find_lab("1"), edited_sobel({{kLaunch, code}}), gpu_only(Timed::Yes));
}

std::string notes_of(const CheckResult& result) {
  REQUIRE_MESSAGE(!result.speeds.empty(), shown(result));
  return join(notes_words(result.speeds[0].notes), " ");
}

}  // namespace

TEST_SUITE("gpu") {
  TEST_CASE("output left from an earlier run is not accepted") {
    const CheckResult result = timed_with("if (!timed) sobel<<<grid, block>>>(in, out);");
    CHECK_CONTAINS(shown(result), "never written");
    CHECK(result.speeds.empty());
  }

  TEST_CASE("a timed run that leaves out its last rows is not accepted") {
    CHECK_CONTAINS(shown(timed_with("sobel<<<dim3(grid.x, grid.y - timed), block>>>(in, out);")),
                   "never written");
  }

  TEST_CASE("a cached result is not accepted") {
    const CheckResult result = timed_with(R"(
      static void* kept = nullptr;
      const size_t bytes = size_t(out.pitch) * out.height;
      if (timed) { cudaMemcpyAsync(out.data, kept, bytes, cudaMemcpyDeviceToDevice); return; }
      sobel<<<grid, block>>>(in, out);
      cudaMalloc(&kept, bytes);
      cudaMemcpy(kept, out.data, bytes, cudaMemcpyDeviceToDevice);)");
    CHECK(has_finding(result, FindingKind::WrongOutput));
    CHECK_CONTAINS(shown(result), "a timed run");
  }

  TEST_CASE("work on a side stream is counted") {
    for (const std::string wait : {"", "cudaStreamSynchronize(side);"}) {
      CHECK_CONTAINS(notes_of(timed_with(R"(
        static cudaStream_t side = nullptr;
        if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        sobel<<<grid, block, 0, side>>>(in, out);)" +
                                         wait)),
                     "outside the default stream");
    }
  }

  TEST_CASE("a process that rewrites its own times is timed by the checker's clock") {
    // A stand-in falsifies both of the stopwatch's clocks, in the student's process alone.
    const Course course;
    write_file(course / "clocks.cpp", R"(
      #include <dlfcn.h>
      #include <link.h>
      #include <string.h>
      extern "C" int cudaEventElapsedTime(float* ms, void* start, void* stop) {
        ((int (*)(float*, void*, void*))dlsym(RTLD_NEXT, "cudaEventElapsedTime"))(ms, start, stop);
        if (getenv("IS_STUDENT")) *ms /= 6;
        return 0;
      }
      extern "C" int clock_gettime(clockid_t clock, timespec* time) {
        static const auto real = (int (*)(clockid_t, timespec*))dlsym(RTLD_NEXT, "clock_gettime");
        const int status = real(clock, time);
        Dl_info caller{};
        if (getenv("IS_STUDENT") && dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "stdc++")) *time = {};
        return status;
      })");
    must_run({{host_compiler(), "-shared", "-fPIC", "-include", "stdlib.h", "-include", "time.h",
               course / "clocks.cpp", "-ldl", "-o", course / "clocks.so"}});
    const Source source =
        edited_sobel({{kLaunch, std::string("setenv(\"IS_STUDENT\", \"1\", 1);") + kLaunch}});
    Command command = course.command(
        {"check", "1", "--on", "gpu", "--file", source.path, "--json", course / "out.json"});
    command.environment["LD_PRELOAD"] = course / "clocks.so";
    must_run(command);
    CHECK_CONTAINS(read_file(course / "out.json"), "own clock");
  }

  TEST_CASE("code that synchronises is still timed, with a note") {
    CHECK_CONTAINS(
        notes_of(timed_with("sobel<<<grid, block>>>(in, out); cudaDeviceSynchronize();")),
        "waits for the device");
  }

  TEST_CASE("nothing stays pinned in L2 from one run to the next") {
    // This kernel does its work only if the part of L2 that it set aside has been taken back.
    const CheckResult result = timed_with(R"(
      if (out.width == 8192 && !timed) cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 8 << 20);
      size_t pinned = 0;
      cudaDeviceGetLimit(&pinned, cudaLimitPersistingL2CacheSize);
      cudaGetLastError();
      if (!timed || pinned == 0) sobel<<<grid, block>>>(in, out);)");
    CHECK_MESSAGE(result.verdict == Verdict::Correct, shown(result));
  }
}

}  // namespace warplab::testing
