// The roofline, the instruction mix, occupancy, assembly, and how they fit a terminal.
#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "judge/assembly/disassemble.hpp"
#include "judge/assembly/listing_reader.hpp"
#include "judge/performance/instruction_mix.hpp"
#include "judge/performance/roofline.hpp"
#include "model/gpu/occupancy_limits.hpp"
#include "report/text/explain_text.hpp"
#include "report/text/kernel_text.hpp"
#include "report/words/performance_words.hpp"
#include "support/json.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

constexpr int kElements = 1 << 16;

// Each thread of `power` reads and writes one float, with 64 multiply-adds on line 5 between.
const RunOptions& two_kernels() {
  static const RunOptions kOptions = captured(scratch_file(
      "two.cu",
      "__device__ __noinline__ float twice(float x) { return x * 2.5f; }\n"
      "__global__ void power(float* x) {\n"
      "  const int i = blockIdx.x * 256 + threadIdx.x;\n"
      "  float value = x[i];\n"
      "  _Pragma(\"unroll\") for (int k = 0; k < 64; ++k) value = fmaf(value, value, 0.25f);\n"
      "  x[i] = value;\n"
      "}\n"
      "template <int N> __global__ void a_kernel_with_a_rather_long_name(float* x) {\n"
      "  x[threadIdx.x] = twice(x[threadIdx.x]);\n"
      "}\n"
      "int main() {\n"
      "  float* x;\n"
      "  cudaMalloc(&x, 4 << 16);\n"
      "  cudaMemset(x, 0, 4 << 16);\n"
      "  power<<<256, 256>>>(x);\n"
      "  for (int i = 0; i < 3; ++i) a_kernel_with_a_rather_long_name<1><<<1, 32>>>(x);\n"
      "  return cudaFree(x);\n"
      "}\n"));
  return kOptions;
}

const RunResult& two_kernels_run() {
  static const RunResult kResult = run_program(two_kernels());
  return kResult;
}

size_t count_starting_with(const std::vector<std::string>& instructions, const char* operation) {
  return std::count_if(instructions.begin(), instructions.end(),
                       [&](const std::string& one) { return starts_with(one, operation); });
}

}  // namespace

TEST_CASE("a kernel's place on the roofline and its instruction mix follow from its source") {
  const Explanation& explanation = two_kernels_run().explanation;
  const Roofline roofline = required(roofline_of(explanation, h100_profile()));
  REQUIRE(roofline.points.size() == 2);
  const RooflinePoint& power = roofline.points[roofline.points[0].name == "power" ? 0 : 1];
  CHECK(power.operations == 2 * 64 * kElements);
  CHECK(power.bytes == 8 * kElements);
  CHECK(power.roof == Roof::Float);
  CHECK(roofline.is_under_slope(power));  // 16 per byte, and an H100's corner is near 18

  const std::vector<InstructionShare> mix = instruction_mix(explanation.launches[0].total());
  CHECK(mix[0].kind == InstructionKind::Float);
  CHECK(mix[0].instructions == 64 * kElements / 32);
  double sum = 0;
  for (const InstructionShare& part : mix) sum += part.share;
  CHECK(sum == doctest::Approx(1));
}

TEST_CASE("a roofline counts instructions where there is no arithmetic") {
  Explanation explanation = two_kernels_run().explanation;
  for (LineProfile& line : explanation.launches[0].lines) line.counters.float_instructions = 0;
  CHECK(required(roofline_of(explanation, h100_profile())).counts_instructions());
  for (LaunchProfile& launch : explanation.launches)
    launch.dram_read_bytes = launch.dram_write_bytes = 0;
  CHECK_FALSE(roofline_of(explanation, h100_profile()));
}

TEST_CASE("each resource's room for blocks is known, and so is what would fit one more") {
  using Resource = Occupancy::Limit;
  const DeviceSpec& spec = h100_profile().spec;
  const LaunchProfile launch{"k", {10000, 1, 1}, {256, 1, 1}, 72, 40 << 10};
  CHECK(blocks_allowed_by(Resource::Threads, launch, spec) == 2048 / 256);
  CHECK(blocks_allowed_by(Resource::Blocks, launch, spec) == 32);
  CHECK(blocks_allowed_by(Resource::Registers, launch, spec) == 65536 / (72 * 256));
  CHECK(blocks_allowed_by(Resource::SharedMemory, launch, spec) == 228 / 41);
  CHECK(most_that_fits(Resource::Registers, 4, launch, spec) == 65536 / (4 * 256));
  CHECK_FALSE(most_that_fits(Resource::Registers, 6, launch, spec));  // shared memory forbids it
  CHECK_CONTAINS(occupancy_words(launch, h100_profile()),
                 "72 registers per thread: with at most 64");
}

TEST_CASE("each source line gets its own PTX, and its SASS if there is a disassembler") {
  const Assembly assembly =
      assembly_of(two_kernels().sources, two_kernels_run().explanation.launches);
  const std::string file = two_kernels().sources.files[0].path;
  const AssemblyByLine& power = assembly.kernels.at("power");
  CHECK(count_starting_with(power.at({file, 4}).ptx, "ld.global") == 1);
  CHECK(count_starting_with(power.at({file, 5}).ptx, "fma.rn.f32") == 64);
  CHECK(count_starting_with(power.at({file, 6}).ptx, "st.global") == 1);
  CHECK(power.count({file, 1}) == 0);
  const AssemblyByLine& caller = assembly.kernels.at("a_kernel_with_a_rather_long_name<1>");
  CHECK(count_starting_with(caller.at({file, 1}).ptx, "mul.f32") == 1);
  CHECK_CONTAINS(join(caller.at({file, 9}).ptx, "\n"), "twice");

  const bool has_sass = assembly.sass == Assembly::Sass::Included;
  CHECK(assembly.sass != Assembly::Sass::Failed);
  CHECK(count_starting_with(power.at({file, 5}).sass, "FFMA") == (has_sass ? 64 : 0));
  CHECK(contains(assembly_text(assembly, Style()), "`cuda-nvdisasm`") == !has_sass);
}

TEST_CASE("inlined SASS belongs to the innermost line of the user's own") {
  std::vector<ListedFunction> functions{{"_Z1kv", true}};
  add_sass(
      ".text._Z1kv:\n"
      "\t//## File \"/library.hpp\", line 22 inlined at \"/own.cu\", line 3\n"
      "\t//## File \"/own.cu\", line 3 inlined at \"/own.cu\", line 9\n"
      "\t//## File \"/own.cu\", line 9\n"
      "        /*0100*/               @P0 LDG.E R7, desc[UR4][R2.64] ;\n"
      "\t//## File \"/own.cu\", line 10\n"
      "        /*0110*/                   EXIT ;\n"
      "        /*0120*/                   NOP;\n",
      {"/own.cu"}, functions);
  AssemblyByLine& lines = functions[0].lines;
  CHECK(lines.size() == 2);
  CHECK(join(lines[{"/own.cu", 3}].sass, "\n") == "@P0 LDG.E R7, desc[UR4][R2.64]");
  CHECK(join(lines[{"/own.cu", 10}].sass, "\n") == "EXIT");
}

TEST_CASE("a run ends with a table of its kernels") {
  const std::vector<std::string> lines = split(run_text(two_kernels_run(), Style()), '\n');
  REQUIRE(lines.size() > 4);
  const std::string table = join({lines.end() - 9, lines.end()}, "\n");
  CHECK_CONTAINS(table, "occupancy");
  CHECK_CONTAINS(table, "a_kernel_with_a_rather_long_name<1>         3");
  CHECK_CONTAINS(table, "power");
}

LONG_TEST_CASE("explain has a roofline of three points and PTX, and fits a narrow terminal") {
  const Course course;
  constexpr size_t kWidth = 50;
  Command command = course.command({"explain", "6", "--ptx", "--json", course / "out.json"});
  command.environment["COLUMNS"] = std::to_string(kWidth);
  const std::string text = must_run(command);
  for (const char* part : {"Roofline", "Occupancy is", "st.global.f32", "contribute the most"})
    CHECK_CONTAINS(text, part);
  // A path is never broken, so it may be longer.
  for (const std::string& line : split(text, '\n'))
    CHECK_MESSAGE((columns_of(line) <= kWidth || contains(line, "/starter.cu")), line);
  const Json json = Json::parse(read_file(course / "out.json"));
  const Json& points = json["roofline"]["points"];
  REQUIRE(points.size() == 3);
  for (const auto& [index, name, time] :
       {std::tuple{0, "starter", "starter_us"}, std::tuple{1, "yours", "time_us"},
        std::tuple{2, "reference", "reference_us"}}) {
    CHECK(points[index]["name"] == name);
    CHECK(points[index]["time_us"] == json["speed"][time]);
  }
  CHECK(points[2]["share_of_roof"] > 0.8);
  CHECK(points[0]["share_of_roof"] < 0.2);
  CHECK(json["launches"][0]["blocks_allowed_by"]["threads"] == 8);
  CHECK_FALSE(json["assembly"]["lines"].empty());
}

}  // namespace warplab::testing
