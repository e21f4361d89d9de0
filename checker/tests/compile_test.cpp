#include "judge/compile/module.hpp"
#include "report/words/compiler_words.hpp"
#include "report/words/problem_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

BuildResult build(const Source& source) { return build_for_gpu(find_lab("1"), source, 75); }

std::string words(const BuildResult& built) { return diagnostics_words(built.diagnostics); }

}  // namespace

TEST_CASE("a compile error names the student's file and line") {
  const BuildResult built = build(edited_sobel({{"int sum = 0;", "int sum = nought;"}}));
  CHECK_FALSE(built.ok());
  CHECK_CONTAINS(words(built), "kernel.cu(14): error: identifier \"nought\" is undefined");
  CHECK_FALSE(contains(words(built), "source.cu"));
}

LONG_TEST_CASE("a changed signature, or an empty file, names the function that is missing") {
  const BuildResult changed = build(
      edited_sobel({{"void launch(Image<const uint8_t> in", "void launch(Image<uint8_t> in"}}));
  CHECK_CONTAINS(words(changed), "does not define launch(");
  CHECK_CONTAINS(words(changed), "problem.hpp");
  CHECK_CONTAINS(words(build({"/empty.cu", ""})), "does not define prepare(");
}

TEST_CASE("a file that includes the solution is refused") {
  const BuildResult built =
      build({"/kernel.cu", "#include \"../../solutions/01-naive-sobel/reference.cu\"\n"});
  CHECK_FALSE(built.ok());
  CHECK_CONTAINS(words(built), "published solution");
}

TEST_CASE("the cache follows headers and survives damage, and a file's name stays text") {
  const TemporaryFolder temporary;
  const fs::path folder = temporary.path() / "a, \"b\" $(touch x) é";
  const fs::path file = folder / "k`false`$HOME.cu";
  write_file(file, "#include \"helper.h\"\n__global__ void k(int* p) { *p = VALUE + OFFSET; }\n");
  const auto ptx = [&] {
    const BuildResult built =
        compile(load_source(file), {{"-ptx", "-lineinfo"}, {}, {"OFFSET=(0,1000)"}});
    REQUIRE_MESSAGE(built.ok(), words(built));
    return built.product;
  };
  write_file(folder / "helper.h", "#define VALUE 111\n");
  const fs::file_time_type built_at = fs::last_write_time(ptx());
  CHECK((fs::last_write_time(ptx()) == built_at));
  write_file(ptx(), "damaged");
  CHECK_CONTAINS(read_file(ptx()), "1111");
  write_file(folder / "helper.h", "#define VALUE 222\n");
  CHECK_CONTAINS(read_file(ptx()), "1222");
}

LONG_TEST_CASE("common compiler errors are explained, and the advice makes the file compile") {
  struct Mistake {
    std::string code;
    std::string advice;
    Changes fix;
  };
  const std::vector<Mistake> mistakes{
      {"__global__ void big(float* x) { __shared__ float t[16384]; t[threadIdx.x] = *x; "
       "__syncthreads(); *x = t[int(x[1])]; }",
       "`big` declares 65536 bytes of shared memory, but the limit for the __shared__ arrays of "
       "one block is 49152",
       {{"__shared__ float t[16384]", "extern __shared__ float t[]"}}},
      {"__constant__ float table[20000]; __global__ void k(float* x) { *x = table[threadIdx.x]; }",
       "take 80000 bytes together, but constant memory holds only 65536",
       {{"__constant__", "__device__"}}},
      {"struct Big { float v[10000]; }; __global__ void k(Big big) {}",
       "parameters take 40000 bytes",
       {{"Big big", "Big* big"}}},
      {"float twice(float x) { return 2 * x; } __global__ void k(float* x) { *x = twice(*x); }",
       "`twice` is compiled only for the CPU",
       {{"float twice", "__device__ float twice"}}},
      {"#include <algorithm>\n__global__ void k(int* x) { *x = std::max(*x, 1); }",
       "without std::",
       {{"std::", ""}}}};
  for (const Mistake& mistake : mistakes) {
    const fs::path file = scratch_file("mistake.cu", mistake.code + "\nint main() {}\n");
    const std::vector<std::string> advice =
        compiler_advice(run_program(captured(file)).diagnostics.output);
    REQUIRE_MESSAGE(advice.size() == 1, mistake.code);
    CHECK_CONTAINS(advice[0], mistake.advice);
    CHECK(run_program(captured(scratch_file("fixed.cu", edited(file, mistake.fix)))).verdict ==
          Verdict::Correct);
  }
}

}  // namespace warplab::testing
