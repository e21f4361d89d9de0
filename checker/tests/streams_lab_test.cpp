// Lab 12 is judged on its timeline, so each way of looking fast without being fast is tried here.
#include <algorithm>
#include <iterator>

#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

constexpr const char* kUpload =
    "CUDA_CHECK(cudaMemcpyAsync(sharp, in.frame(i), bytes, cudaMemcpyHostToDevice, stream));";
constexpr const char* kDownload =
    "CUDA_CHECK(cudaMemcpyAsync(out.frame(i), blurred, bytes, cudaMemcpyDeviceToHost, stream));";

// Checks step 2 with changes, and returns whether it meets each target.
std::vector<bool> targets_met_with(const Changes& changes) {
  const Lab& lab = find_lab("streams");
  const CheckResult result =
      check_edited(lab, step_files(lab).at(1), changes, simulated(Timed::Yes));
  REQUIRE_MESSAGE(result.verdict == Verdict::Correct, shown(result));
  CHECK_FALSE(result.complete());
  return {result.targets.at(0).met(), result.targets.at(1).met()};
}

}  // namespace

LONG_TEST_CASE("pinned copies that do not overlap miss lab 12's second target") {
  const std::vector<bool> only_the_first{true, false};
  CHECK(targets_met_with({{"kStreams = 4", "kStreams = 1"}}) == only_the_first);
  CHECK(targets_met_with({{kDownload, std::string(kDownload) +
                                          "cudaStreamSynchronize(stream);"}}) == only_the_first);
}

LONG_TEST_CASE("a grading replays lab 12's pinned copies, and scores each version by its targets") {
  const Lab& lab = find_lab("streams");
  const Classroom room(Files{{"pinned.cu", read_file(step_files(lab).at(0))},
                             {"reference.cu", read_file(reference_file(lab))}});
  Command command = room.command();
  *std::next(std::find(command.arguments.begin(), command.arguments.end(), "--lab")) = lab.name;
  must_run(command);
  CHECK(room.student("pinned")["score"] == 80);
  CHECK(room.student("reference")["score"] == 100);
}

LONG_TEST_CASE("pinning the video in every launch misses lab 12's second target") {
  const std::string pin_again =
      "void launch(Video in, Video out) { for (Video video : {in, out}) {"
      "cudaHostUnregister(video.pixels); cudaHostRegister(video.pixels, video.bytes(), 0); }";
  CHECK(targets_met_with({{"void launch(Video in, Video out) {", pin_again}}) ==
        std::vector{true, false});
}

LONG_TEST_CASE("a kernel that uses the host's memory directly misses lab 12's first target") {
  CHECK_FALSE(targets_met_with({{kUpload, ""},
                                {kDownload, ""},
                                {">>>(sharp, blurred,", ">>>(in.frame(i), out.frame(i),"}})[0]);
}

LONG_TEST_CASE(
    "a graph and stream-ordered allocation complete lab 12, and staging by hand does not") {
  const Lab& lab = find_lab("streams");
  for (const fs::path& file : other_solutions(lab)) {
    const CheckResult result = check(lab, load_source(file), simulated(Timed::Yes));
    CHECK_MESSAGE(result.complete() == (file.stem() != "staged"), shown(result));
  }
}

}  // namespace warplab::testing
