// Causes and targets.
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

const Cause* cause_of(const Explanation& explanation, const std::string& kind) {
  for (const Cause& cause : explanation.causes) {
    if (cause.kind == kind) return &cause;
  }
  return nullptr;
}

CheckResult check_edited(const Lab& lab, const fs::path& file, const Changes& changes) {
  return check(lab, load_source(scratch_file("kernel.cu", edited(file, changes))),
               simulated(false));
}

}  // namespace

TEST_CASE("each starter's causes include its lesson, at the line that has it") {
  const std::vector<std::array<std::string, 4>> lessons{
      {"1", "narrow-accesses", "in.at(", "1 byte"},
      {"1", "instructions", "in.", "for each byte"},
      {"2", "shared-loads", "sum +=", "49 shared loads"},
      {"2", "costly-tile", "tile[n / kTile]", "to replace 9 loads"},
      {"3", "uncoalesced", "element<Along>", "32 sectors"},
      {"4", "bank-conflicts", "sum +=", "lanes 0 and 16 both hit bank 8"},
      {"5", "point-fetches", "tex2D", "4 unfiltered fetches"},
      {"5", "narrow-accesses", "make_uchar3", "3 stores of 1 byte"},
      {"6", "uncoalesced", "out.at(b, a, limb)", "partly written"},
      {"6", "double-precision", "0.05", "2 conversions"}};
  for (const std::array<std::string, 4>& lesson : lessons) {
    const fs::path file = starter_file(find_lab(lesson[0]));
    const Cause* cause = cause_of(ladder_result(file).explanations.at(0), lesson[1]);
    REQUIRE_MESSAGE(cause != nullptr, file, lesson[1]);
    CHECK_CONTAINS(load_source(file).line(cause->line), lesson[2]);
    CHECK_CONTAINS(cause->evidence, lesson[3]);
  }
}

TEST_CASE("a kernel at the floor is told so, and nothing else") {
  for (const char* lab : {"1", "4", "5", "6"}) {
    const fs::path file = reference_file(find_lab(lab));
    const CheckResult& result = ladder_result(file);
    CHECK(result.explanations.at(0).causes.empty());
    CHECK_CONTAINS(shown(result), "at the floor");
  }
}

TEST_CASE("in kernels that no lab has, the first cause is the marked one") {
  for (const RunResult& result : run_cases("slow.cu", false)) {
    INFO(shown(result));
    const Explanation& explanation = result.explanation;
    const std::vector<Cause>& causes =
        explanation.deleted_loads.empty() ? explanation.causes : explanation.deleted_loads;
    REQUIRE_FALSE(causes.empty());
    const Source source = load_source(causes[0].file);
    CHECK_CONTAINS(source.line(causes[0].line) + source.line(causes[0].line - 1),
                   "cause: " + causes[0].kind);
  }
}

TEST_CASE("every target is missed by the starter, and met by a step and the reference, with room") {
  for (const Lab& lab : all_labs()) {
    CHECK(ladder_result(reference_file(lab)).complete());
    CHECK_FALSE(ladder_result(starter_file(lab)).complete());
    for (size_t i = 0; i < lab.targets.size(); ++i) {
      INFO(lab.name, ": ", lab.targets[i].what);
      const auto share = [&](const fs::path& file) {
        return ladder_result(file).targets.at(i).value.value_or(-1) / lab.targets[i].limit;
      };
      CHECK(share(starter_file(lab)) > 1.15);
      CHECK(share(reference_file(lab)) < 0.85);
      CHECK(share(step_files(lab).back()) < 0.85);
    }
  }
}

LONG_TEST_CASE("a dodge that is correct does not complete a lab") {
  const fs::path wide_blocks = step_files(find_lab("4")).at(0);
  const fs::path eight_rows = step_files(find_lab("1")).back();
  const std::vector<CheckResult> dodges{
      // No bank conflicts, because there is no shared memory.
      check_edited(
          find_lab("4"), wide_blocks,
          {{"tile[threadIdx.y][n + i - kRadius]",
            "(in.contains(left + n + i - kRadius, y) ? in.at(left + n + i - kRadius, y) : 0)"},
           {"* tile[threadIdx.x][n + i]",
            "* (in.contains(x, top + n + i) ? in.at(x, top + n + i) : 0)"}}),
      // Few instructions, with the lanes down a column.
      check_edited(find_lab("1"), eight_rows,
                   {{"threadIdx.x", "threadIdx.z"},
                    {"threadIdx.y", "threadIdx.x"},
                    {"threadIdx.z", "threadIdx.y"},
                    {"dim3(kBlockWidth, kBlockHeight)", "dim3(kBlockHeight, kBlockWidth)"}}),
      // Perfect counters, from one block.
      check_edited(find_lab("1"), eight_rows,
                   {{"__global__ void sobel(", "__device__ void tile(uint2 blockIdx, "},
                    {"void prepare(",
                     "__global__ void sobel(Image<const uint8_t> in, Image<uint8_t> "
                     "out, dim3 grid) { for (unsigned i = 0; i < grid.x * grid.y; ++i) "
                     "tile({i % grid.x, i / grid.x}, in, out); }\nvoid prepare("},
                    {"<<<grid,", "<<<1,"},
                    {">>>(in, out)", ">>>(in, out, grid)"}})};
  for (const CheckResult& result : dodges) {
    INFO(shown(result));
    CHECK(result.verdict == Verdict::Correct);
    CHECK_FALSE(result.complete());
  }
}

TEST_CASE("a kernel that does nothing on the counted case meets no target") {
  const CheckResult result =
      check_edited(find_lab("1"), step_files(find_lab("1")).back(),
                   {{"  const dim3 grid(", "  if (in.width == 1024) return;\n  const dim3 grid("}});
  CHECK(result.verdict == Verdict::Wrong);
  for (const TargetResult& target : result.targets) CHECK_FALSE(target.met());
}

}  // namespace warplab::testing
