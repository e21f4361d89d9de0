#include "judge/compile/module.hpp"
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

}  // namespace warplab::testing
