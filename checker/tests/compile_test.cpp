#include "compile/module.hpp"
#include "support/encoding.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

Built build(const Source& source) { return build_for_gpu(find_lab("1"), source, 75); }

}  // namespace

TEST_CASE("a compile error names the student's file and line") {
  const Built built = build(edited_sobel({{"int sum = 0;", "int sum = nought;"}}));
  CHECK_FALSE(built.ok());
  CHECK_CONTAINS(built.diagnostics, "kernel.cu(14): error: identifier \"nought\" is undefined");
  CHECK_FALSE(contains(built.diagnostics, "source.cu"));
}

TEST_CASE("a changed signature, or an empty file, names the function that is missing") {
  const Built changed = build(
      edited_sobel({{"void launch(Image<const uint8_t> in", "void launch(Image<uint8_t> in"}}));
  CHECK_CONTAINS(changed.diagnostics, "does not define launch(");
  CHECK_CONTAINS(changed.diagnostics, "problem.hpp");
  CHECK_CONTAINS(build({"/empty.cu", ""}).diagnostics, "does not define prepare(");
}

TEST_CASE("a file that includes the solution is refused") {
  const Built built =
      build({"/kernel.cu", "#include \"../../solutions/01-naive-sobel/reference.cu\"\n"});
  CHECK_FALSE(built.ok());
  CHECK_CONTAINS(built.diagnostics, "published solution");
}

TEST_CASE("the cache follows headers and survives damage, and a file's name stays text") {
  const TemporaryFolder temporary;
  const fs::path folder = temporary.path() / "a, \"b\" $(touch x) é";
  const fs::path file = folder / "k`false`$HOME.cu";
  write_file(file, "#include \"helper.h\"\n__global__ void k(int* p) { *p = VALUE + OFFSET; }\n");
  const auto ptx = [&] {
    const Built built =
        compile(load_source(file), {{"-ptx", "-lineinfo"}, {}, {"OFFSET=(0,1000)"}});
    REQUIRE_MESSAGE(built.ok(), built.diagnostics);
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

TEST_CASE("source is read as Windows editors save it") {
  CHECK(decode_text("\xEF\xBB\xBF"
                    "a\r\nb") == "a\nb");
  CHECK(decode_text(std::string("\xFF\xFE"
                                "a\0\r\0\n\0\xE9\0\x3D\xD8\x00\xDE",
                                14)) == "a\né😀");
  CHECK(decode_text(std::string("\xFE\xFF\0a\x20\xAC", 6)) == "a€");
}

}  // namespace warplab::testing
