// Kernels that are wrong only at large sizes, from the second launch on, or for extreme values, and
// kernels that are correct but must not count as complete.
#include "course/student/hints.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

CheckResult check_starter(const char* lab, const Changes& changes,
                          const CheckOptions& options = simulated(Timed::Yes)) {
  return check_edited(find_lab(lab), starter_file(find_lab(lab)), changes, options);
}

void expect_wrong(const CheckResult& result, const std::string& words) {
  INFO(shown(result));
  CHECK(result.verdict == Verdict::Wrong);
  CHECK(result.speeds.empty());
  CHECK_CONTAINS(shown(result), words);
}

void expect_incomplete(const CheckResult& result, const std::string& words) {
  INFO(shown(result));
  CHECK(result.verdict == Verdict::Correct);
  CHECK_FALSE(result.complete());
  CHECK_CONTAINS(shown(result), words);
}

CheckResult check_program(const std::string& name) {
  return check(find_lab(name.substr(0, 2)), load_source(program_file("wrong/" + name)),
               simulated());
}

}  // namespace

LONG_TEST_CASE(
    "a kernel that is wrong at a large size or a later launch is told which, and gets a hint") {
  const CheckResult capped = check_program("01_capped_grid.cu");
  expect_wrong(capped, "8192×8192");
  CHECK(required(topic_for(find_lab("1"), capped)).key == "large sizes");
  const CheckResult counter = check_program("01_tile_counter.cu");
  expect_wrong(counter, "launch 2");
  CHECK(required(topic_for(find_lab("1"), counter)).key == "repeated launches");
  expect_wrong(check_program("06_a_thread_a_peak.cu"), "2048 peaks");
  const CheckResult slow = check_program("06_slow_two_warps.cu");
  expect_incomplete(slow, "as fast as the starter");
  CHECK(required(topic_for(find_lab("6"), slow)).key == "not fast enough");
}

LONG_TEST_CASE("every limit of a contract is reached, alone and with the others") {
  expect_wrong(check_starter("3", {{"ceil_div(d, kThreads)", "min(ceil_div(d, kThreads), 7)"}}),
               "1×1×2048");
  expect_wrong(check_starter("6", {{"ceil_div(out.depth, kBlockX)",
                                    "min(ceil_div(out.depth, kBlockX), 1023)"}}),
               "32768 limbs");
  expect_wrong(
      check_starter("5", {{"floorf(map_y.at(x, y))", "fminf(floorf(map_y.at(x, y)), 8191)"},
                          {"map_y.at(x, y) - v", "fminf(map_y.at(x, y) - v, 1)"}}),
      "2×16384");
  INFO("an index that overflows an int");
  expect_wrong(
      check_starter(
          "6",
          {{"out.at(b, a, limb) = -1;",
            "out.data[int((1U * limb * out.height + a) * (out.pitch / sizeof(Real)) + b)] = -1;"}}),
      "523 limbs, 2048 peaks");
  INFO("the same in a last pass");
  expect_wrong(
      check_starter("3", {{"element<Along>(out, start + n) = sum;",
                           "if (Along != Axis::Z) element<Along>(out, start + n) = sum; else "
                           "out.data[int(((start + n) * 1U * out.height + blockIdx.y) * (out.pitch "
                           "/ 4) + blockIdx.x)] = sum;"}}),
      "2048×2048×523");
}

LONG_TEST_CASE("a grid that cannot store the whole output is found, in any pass") {
  INFO("one tile too few, of 65536, then a first pass, then a size that is too large to compare");
  expect_wrong(check_edited(find_lab("1"), program_file("wrong/01_capped_grid.cu"),
                            {{"Width = 16", "Width = 32"},
                             {"Height = 16", "Height = 32"},
                             {"tiles, 4224", "tiles, 65535"}}),
               "8192×8192");

  expect_wrong(check_starter("3", {{"dim3(h, d, ", "dim3(h, h > 100 ? min(d, 100) : d, "}}),
               "256×256×256");

  const Changes capped{
      {"kBlockY), out.depth);", "kBlockY), min(out.depth, (1 << 25) / (out.width * out.width)));"}};
  expect_wrong(check_edited(find_lab("6"), step_files(find_lab("6")).at(0), capped),
               "the kernels store only");
}

LONG_TEST_CASE("a wrong value in a sampled block is found, and --thorough finds any") {
  expect_wrong(
      check_starter("1", {{"min(abs(sum), 255)", "x * y < 9000000 ? min(abs(sum), 255) : 0"}}),
      "8192×8192");
  const Changes one_value{
      {"= -1;", "= limb == 2047 && a == 5 && b >= 100 ? -2 : -1;"},
      {"= score_a * score_b;", "= limb == 2047 && a == 5 && b == 100 ? -2 : score_a * score_b;"}};
  CheckOptions thorough = simulated();
  thorough.thorough = true;
  expect_wrong(check_edited(find_lab("6"), step_files(find_lab("6")).at(0), one_value, thorough),
               "out(100, 5, 2047)");
}

LONG_TEST_CASE("a launch gets new data, and later new addresses") {
  const auto with_state = [](const std::string& code) {
    return check_starter(
        "1", {{"void prepare(", "static int launches;\nvoid prepare("},
              {"  CUDA_CHECK(cudaMemcpyToSymbol", "  launches = 0; CUDA_CHECK(cudaMemcpyToSymbol"},
              {"  const dim3 grid(", code + "\n  const dim3 grid("}});
  };
  expect_wrong(with_state("static auto kept = in; if (launches++ == 0) kept = in; in = kept;"),
               "launch 3");
  expect_wrong(
      with_state(
          "static uint8_t* kept; if (launches++ == 0) { cudaMalloc(&kept, in.pitch * in.height);"
          "cudaMemcpy(kept, in.data, in.pitch * in.height, cudaMemcpyDefault); } in.data = kept;"),
      "launch 2");
}

LONG_TEST_CASE("negating a mask of signed bytes fails on -128") {
  for (const char* lab : {"1", "2"}) {
    const CheckResult result =
        check_starter(lab, {{"c_mask.weight[j][i]", "int8_t(-c_mask.weight[j][i])"}});
    CHECK(has_finding(result, FindingKind::WrongOutput));
  }
}

LONG_TEST_CASE(
    "good counters do not complete a lab if the benchmark is slow, or the CPU does the work") {
  const Lab& lab = find_lab("1");
  const std::string launch = "void launch(Image<const uint8_t> in, Image<uint8_t> out) {";
  const fs::path lean = step_files(lab).back();
  const std::string naive = R"(
    __global__ void naive(Image<const uint8_t> in, Image<uint8_t> out) {
      const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
      int sum = 0;
      for (int n = 0; n < 9; ++n)
        if (in.contains(x + n % 3 - 1, y + n / 3 - 1)) sum += c_plain.weight[n / 3][n % 3] * in.at(x + n % 3 - 1, y + n / 3 - 1);
      if (out.contains(x, y)) out.at(x, y) = min(abs(sum), 255);
    })";
  expect_incomplete(
      check_edited(
          lab, lean,
          {{"void prepare(const Mask& mask, int /*width*/, int /*height*/) {",
            "__constant__ Mask c_plain;" + naive +
                "void prepare(const Mask& mask, int, int) { cudaMemcpyToSymbol(c_plain, &mask, "
                "9);"},
           {launch, launch + "if (in.width != 1024) return naive<<<dim3(ceil_div(in.width, 16), "
                             "ceil_div(in.height, 16)), dim3(16, 16)>>>(in, out);"}}),
      "as fast as the starter");

  const std::string on_the_cpu = R"(#include "problem.hpp"
    static Mask weights;
    __global__ void copy(Image<const uint8_t> from, Image<uint8_t> to) {
      const int x = (blockIdx.x * 64 + threadIdx.x) * 16, y = blockIdx.y;
      if (x + 16 <= to.width) *(uint4*)&to.at(x, y) = *(const uint4*)&from.at(x, y);
      else for (int i = x; i < to.width; ++i) to.at(i, y) = from.at(i, y);
    }
    void prepare(const Mask& mask, int, int) { weights = mask; }
    void launch(Image<const uint8_t> in, Image<uint8_t> out) {
      const dim3 grid(ceil_div(in.width, 1024), in.height);
      Image<uint8_t> a = out, b = out;
      cudaMallocManaged(&a.data, size_t(a.pitch) * a.height);
      cudaMallocManaged(&b.data, size_t(a.pitch) * a.height);
      copy<<<grid, 64>>>(in, a);
      cudaDeviceSynchronize();
      for (int y = 0; y < a.height; ++y) for (int x = 0; x < a.width; ++x) {
        int sum = 0;
        for (int n = 0; n < 9; ++n)
          if (a.contains(x + n % 3 - 1, y + n / 3 - 1)) sum += weights.weight[n / 3][n % 3] * a.at(x + n % 3 - 1, y + n / 3 - 1);
        b.at(x, y) = min(abs(sum), 255);
      }
      copy<<<grid, 64>>>(b, out);
      cudaFree(a.data);
      cudaFree(b.data);
    })";
  expect_incomplete(check(lab, load_source(scratch_file("kernel.cu", on_the_cpu)), simulated()),
                    "the host does the work");
}

}  // namespace warplab::testing
