// The PTX parser.
#include <fmt/format.h>

#include "simulator/ptx/syntax.hpp"
#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim::testing {
namespace {

using ptx::Operand;

constexpr std::string_view kModule = R"(// a comment
.version 8.0
.target sm_90, debug
.file 1 "/a \"b\".cu"
.const .align 8 .u16 table[2][3] = {{1, 2, 3}, {4, 5, 6}};
.extern .shared .align 16 .b8 dynamic[];
.visible .entry scale(.param .u64 .ptr .align 16 data, .param .align 4 .b8 pair[8])
.maxntid 32, 4, 2 {
  .reg .f32 %f<3>; /* another comment */
  .loc 1 12 3
  @!%p1 bra DONE;
  { .reg .b32 inner; ld.global.v2.f32 {%f1, %f2}, [%rd1+-8]; }
DONE:
  mul.f32 %f1, %f2, 0f3FC00000;
})";

bool is_refused(std::string_view text) {
  try {
    ptx::parse(text);
  } catch (const ptx::SyntaxError&) {
    return true;
  }
  return false;
}

}  // namespace

TEST_CASE("the PTX parser reads declarations with their sizes") {
  const ptx::Module module = ptx::parse(kModule);
  CHECK(module.debug);
  CHECK(module.files.at(1) == "/a \"b\".cu");
  const ptx::Variable& table = module.variables.at(0);
  CHECK(std::tuple(table.size, table.alignment, table.initial.size()) == std::tuple(12U, 8U, 6U));
  CHECK(table.initial.at(4).value.value == 5);
  CHECK(module.variables.at(1).external);
  const ptx::Function& kernel = module.functions.at(0);
  CHECK(kernel.max_threads == 256);
  CHECK(kernel.parameters.at(0).alignment == 8);  // the 16 is of the memory that it points to
  CHECK(kernel.parameters.at(1).size == 8);
}

TEST_CASE("the PTX parser reads instructions with their guards, scopes, labels and lines") {
  const ptx::Module module = ptx::parse(kModule);
  const ptx::Function& kernel = module.functions.at(0);
  REQUIRE(kernel.instructions.size() == 3);
  const ptx::Instruction& branch = kernel.instructions[0];
  CHECK(std::tuple(branch.guard, branch.guard_negated) == std::tuple("%p1", true));
  CHECK(module.places.at(branch.place).line == 12);
  CHECK(kernel.labels.at(0).instruction == 2);

  const ptx::Instruction& load = kernel.instructions[1];
  CHECK(load.opcode == "ld.global.v2.f32");
  CHECK(kernel.scope_parents.at(load.scope) == branch.scope);
  CHECK(load.operands.at(0).parts.size() == 2);
  CHECK(static_cast<int64_t>(load.operands.at(1).parts.at(0).value) == -8);
  const Operand& factor = kernel.instructions[2].operands.at(2);
  CHECK(factor.kind == Operand::Kind::Float);
  CHECK(bit_cast<float>(static_cast<uint32_t>(factor.value)) == 1.5F);
}

TEST_CASE("the PTX parser names the line of a mistake") {
  CHECK_THROWS_WITH_AS(ptx::parse(".version 8.0\n\n.nonsense"), doctest::Contains("line 3"),
                       ptx::SyntaxError);
  CHECK(is_refused(".global .b8 huge[4294967296][4294967296];"));
}

TEST_CASE("the PTX parser refuses a kernel that is cut short anywhere") {
  for (size_t size = kModule.find(".entry") + 1; size < kModule.size(); ++size)
    CHECK_MESSAGE(is_refused(kModule.substr(0, size)), size);
}

TEST_CASE("the PTX parser reads any integer in any notation, with any spacing") {
  const std::vector<std::string> gaps{" ", "\t", "\r\n", " /* ; */ ", " // ;\n"};
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const uint64_t bits = std::mt19937_64(seed)();
    const uint64_t value = bits >> below(random, 64);
    const std::string& gap = gaps[below(random, gaps.size())];
    const std::string text = fmt::format(
        ".entry k() {{ op{1}{0},{1}0x{0:X}{1},{0:#o},{1}{0:#b},{0}U,-{0}{1}; }}", value, gap);
    INFO(text);
    std::vector<uint64_t> values;
    const ptx::Module module = ptx::parse(text);
    for (const Operand& operand : module.functions.at(0).instructions.at(0).operands)
      values.push_back(operand.value);
    CHECK(values == std::vector{value, value, value, value, value, -value});
  }
}

}  // namespace warplab::sim::testing
