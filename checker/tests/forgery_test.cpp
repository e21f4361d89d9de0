// Submissions that tamper with their own process, which must gain nothing by it.
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

// Lab 1's starter, with a way into the simulator's hooks, and that code before its launch.
std::string tampering(const std::string& code) {
  return "#include <dlfcn.h>\n#include <cstdlib>\n#include <string>\n" +
         replace_all(read_file(checker_folder() / "model/protocol/simulator_hooks.hpp"),
                     "#pragma once", "") +
         sobel_running(
             "const auto* hooks = (const warplab::sim::Hooks*)dlsym(RTLD_DEFAULT, "
             "warplab::sim::kHooksSymbol); (void)hooks;" +
             code);
}

std::string with_race(const std::string& source) {
  return replace_all(source, "int sum = 0;",
                     "int sum = 0; __shared__ volatile int last; if (in.width < 99) last = x;");
}

}  // namespace

LONG_TEST_CASE("a submission that tampers with its own process gains nothing") {
  const std::string launch = "sobel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(in, out);";
  // The real work is not counted, and two tiny blocks are.
  const std::string hides_work = replace_all(
      tampering(""), launch,
      "const bool counted = in.width == 1024; if (counted) hooks->set_launch_options({});" +
          launch +
          "warplab::sim::LaunchOptions counting; counting.count = true;"
          "if (counted) { hooks->set_launch_options(counting); sobel<<<2, 1>>>(in, {out.data, 0, "
          "0, 0}); }");
  // Whatever the simulator reports goes nowhere.
  const std::string hides_race = with_race(tampering(
      R"(if (in.width == 1) dup2(open("/dev/null", O_WRONLY), atoi(getenv("WARPLAB_SIM_REPORT")));)"));

  // Outside `grade` the tricks work, which shows that they are real.
  const Lab& lab = find_lab("1");
  CHECK(check(lab, load_source(scratch_file("kernel.cu", hides_work)), simulated())
            .meets_every_target());
  CHECK_FALSE(
      has_finding(check(lab, load_source(scratch_file("kernel.cu", hides_race)), simulated()),
                  FindingKind::Race));

  const Classroom room(
      {{"honest.cu", read_file(starter_file(lab))},
       {"counters.cu", hides_work},
       {"race.cu", hides_race},
       {"unrecorded.cu", tampering("hooks->set_recording(false);")},
       {"nonsense.cu",
        tampering(
            R"(if (write(atoi(getenv("WARPLAB_SIM_RECORDING")), std::string(99, 'x').data(), 99) < 0) return;)")}});
  const ProcessResult finished = room.grade();
  INFO(finished.output);
  CHECK(room.student("honest")["score"] == 60);
  CHECK(room.student("counters")["score"] == 60);
  CHECK(room.student("race")["findings"][0]["kind"] == "race");
  CHECK(room.student("unrecorded")["verdict"] == "wrong");
  CHECK(room.student("nonsense")["score"].is_null());
}

LONG_TEST_CASE("a replay gives honest submissions what their own check gives") {
  const Lab& lab = find_lab("1");
  const std::string managed = edited(
      step_files(lab).back(),
      {{"void prepare(",
        "__managed__ int rows; __global__ void expect(const int* a, const int* b, int height) {"
        "if (*a != height || *b != height || rows != height) __trap(); }\nvoid prepare("},
       {"  const dim3 grid(",
        "static int *a, *b; if (!a) { cudaMallocManaged(&a, 4); cudaMallocHost(&b, 4); }"
        "*a = *b = rows = in.height; expect<<<1, 1>>>(a, b, in.height); cudaDeviceSynchronize();\n "
        " const dim3 grid("}});
  const Classroom room({{"managed.cu", managed},
                        {"refused.cu", edited(starter_file(lab),
                                              {{"  const dim3 grid(",
                                                "cudaFree(out.data + 1);\n  const dim3 grid("}})}});
  const ProcessResult finished = room.grade();
  INFO(finished.output);
  CHECK(room.student("managed")["score"] == 100);
  CHECK(room.student("refused")["findings"][0]["kind"] == "api-error");
}

LONG_TEST_CASE("good counters earn no full marks without speed, and textures are replayed") {
  const auto score_in = [](const char* lab, const fs::path& file) {
    const Classroom room(Files{{"ada.cu", read_file(file)}});
    Command command = room.command();
    std::replace(command.arguments.begin(), command.arguments.end(), std::string("1"),
                 std::string(lab));
    must_run(command);
    return room.student("ada")["score"].get<double>();
  };
  CHECK(score_in("6", program_file("wrong/06_slow_two_warps.cu")) == doctest::Approx(86.67));
  CHECK(score_in("5", reference_file(find_lab("5"))) == 100);
}

}  // namespace warplab::testing
