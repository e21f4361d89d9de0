// Causes and targets.
#include <set>
#include "report/words/basic_words.hpp"
#include "report/words/cause_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

const Cause* cause_of(const Explanation& explanation, CauseKind kind) {
  for (const Cause& cause : explanation.causes) {
    if (cause.kind == kind) return &cause;
  }
  return nullptr;
}

}  // namespace

LADDER_TEST_CASE("each starter's causes include its lesson, at the line that has it") {
  struct Lesson {
    std::string lab;
    CauseKind kind;
    std::string line;
    std::string evidence;
  };
  const std::vector<Lesson> lessons{
      {"1", CauseKind::NarrowAccesses, "in.at(", "1 byte"},
      {"1", CauseKind::Instructions, "in.", "per byte"},
      {"2", CauseKind::SharedLoads, "sum +=", "49 shared loads"},
      {"2", CauseKind::CostlyTile, "tile[n / kTile]", "to replace 9 loads"},
      {"3", CauseKind::Uncoalesced, "element<Along>", "32 sectors"},
      {"4", CauseKind::BankConflicts, "sum +=", "lanes 0 and 16 both use bank 8"},
      {"5", CauseKind::PointFetches, "tex2D", "4 unfiltered fetches"},
      {"5", CauseKind::NarrowAccesses, "make_uchar3", "3 stores of 1 byte"},
      {"6", CauseKind::Uncoalesced, "out.at(b, a, limb)", "partly written"},
      {"6", CauseKind::DoublePrecision, "0.05", "2 conversions"},
      {"0", CauseKind::LowOccupancy, "", "1 block"},
      {"7", CauseKind::Barriers, "__syncthreads", "barrier"},
      {"8", CauseKind::Atomics, "atomicAdd", "take turns"},
      {"9", CauseKind::Barriers, "__syncthreads", "barrier"},
      {"12", CauseKind::PageableCopies, "cudaMemcpyAsync", "268 MB"},
      {"10", CauseKind::SharedLoads, "sum +=", "shared loads"},
      {"11", CauseKind::RepeatedLoads, "load_matrix_sync", "times"},
      {"13", CauseKind::Imbalance, "", "times"}};
  for (const Lab& lab : labs_under_test()) {
    for (const Lesson& lesson : lessons) {
      if (lesson.lab != short_name(lab.name)) continue;
      const fs::path file = starter_file(lab);
      const Cause* cause = cause_of(ladder_result(file).explanations.at(0), lesson.kind);
      REQUIRE_MESSAGE(cause != nullptr, file, name_of(lesson.kind));
      CHECK_CONTAINS(load_source(file).line(cause->line), lesson.line);
      CHECK_CONTAINS(cause_words(*cause).evidence, lesson.evidence);
    }
  }
}

LADDER_TEST_CASE("a missed target names the lines that contribute the most to it") {
  // The first target's first line, in the starter.
  const std::map<std::string, std::string> costliest{{"1", "in.at("},    {"3", "element<Along>"},
                                                     {"4", "sum +="},    {"6", "out.at("},
                                                     {"8", "atomicAdd"}, {"13", "sum +="}};
  for (const Lab& lab : labs_under_test()) {
    const CheckResult& result = ladder_result(starter_file(lab));
    for (const TargetResult& target : result.targets) {
      INFO(lab.name, ": ", target.what);
      REQUIRE_FALSE(target.lines.largest.empty());
      double sum = 0;
      for (const TargetLines::Line& line : target.lines.largest) {
        sum += line.share;
        CHECK_CONTAINS(shown(result), "%  " + file_and_line(line.file, line.line));
      }
      CHECK(sum > 0.4);
      CHECK(sum < 1.001);
    }
    if (const auto code = costliest.find(short_name(lab.name)); code != costliest.end()) {
      const TargetLines::Line& first = result.targets[0].lines.largest[0];
      CHECK_CONTAINS(line_of(first.file, first.line), code->second);
    }
  }
}

LADDER_TEST_CASE("a kernel at the floor is told so, and nothing else") {
  const std::set<std::string> at_floor{"0", "1", "4", "5", "6", "7", "8"};
  for (const Lab& lab : labs_under_test()) {
    if (at_floor.count(short_name(lab.name)) == 0) continue;
    const CheckResult& result = ladder_result(reference_file(lab));
    CHECK(result.explanations.at(0).causes.empty());
    CHECK_CONTAINS(shown(result), "nothing left to fix");
  }
}

TEST_CASE("in kernels that no lab has, the first cause is the marked one") {
  for (const RunResult& result : run_cases("slow.cu", DebugBuild::No)) {
    INFO(shown(result));
    const Explanation& explanation = result.explanation;
    const std::vector<Cause>& causes =
        explanation.deleted_loads.empty() ? explanation.causes : explanation.deleted_loads;
    REQUIRE_FALSE(causes.empty());
    const Source source = load_source(causes[0].file);
    CHECK_CONTAINS(source.line(causes[0].line) + source.line(causes[0].line - 1),
                   std::string("cause: ") + name_of(causes[0].kind));
  }
}

LADDER_TEST_CASE(
    "every target is missed by the starter, and met by a step and the reference, with room") {
  for (const Lab& lab : labs_under_test()) {
    CHECK(ladder_result(reference_file(lab)).complete());
    CHECK_FALSE(ladder_result(starter_file(lab)).complete());
    for (size_t i = 0; i < lab.targets.size(); ++i) {
      INFO(lab.name, ": ", lab.targets[i].what);
      const auto share = [&](const fs::path& file) {
        return required(ladder_result(file).targets.at(i).value) / lab.targets[i].limit;
      };
      CHECK(share(starter_file(lab)) > 1.15);
      for (const fs::path& file : {reference_file(lab), step_files(lab).back()}) {
        CHECK(share(file) >= 0);
        CHECK(share(file) < 0.85);
      }
    }
  }
}

LONG_TEST_CASE("a correct kernel that only avoids the counters does not complete a lab") {
  const fs::path wide_blocks = step_files(find_lab("4")).at(0);
  const fs::path eight_rows = step_files(find_lab("1")).back();
  const std::vector<CheckResult> results{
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
  for (const CheckResult& result : results) {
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
  CHECK(result.targets.size() == find_lab("1").targets.size());
  for (const TargetResult& target : result.targets) CHECK_FALSE(target.met());
}

}  // namespace warplab::testing
