// The advice of causes, tested by following it: the kernel must stay correct and lose the cause.
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "judge/causes/agreement.hpp"
#include "judge/causes/source_clues.hpp"
#include "report/words/cause_words.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

std::vector<Cause> all_causes(const Explanation& explanation) {
  std::vector<Cause> causes = explanation.causes;
  causes.insert(causes.end(), explanation.minor_causes.begin(), explanation.minor_causes.end());
  return causes;
}

// "" if there is no such cause.
std::string advice_on(const Explanation& explanation, CauseKind kind) {
  for (const Cause& cause : all_causes(explanation)) {
    if (cause.kind == kind) return cause_words(cause).advice;
  }
  return "";
}

// The pattern's groups, which are the edit or the figure that the advice names.
std::vector<std::string> named_in(const std::string& advice, const std::string& pattern) {
  std::smatch match;
  REQUIRE_MESSAGE(std::regex_search(advice, match, std::regex(pattern)), pattern, " in: ", advice);
  return {match.begin() + 1, match.end()};
}

constexpr const char* kPaddingAdvice = "Add (\\d+) bytes of padding";
constexpr const char* kLiteralAdvice = "Write `(.+?)` instead of `(.+?)`";

void check_fix(const Lab& lab, const fs::path& file, CauseKind kind, const Changes& changes,
               const std::string& kernel = "") {
  const CheckResult fixed = check_edited(lab, file, changes, simulated(Timed::Yes));
  INFO(shown(fixed));
  REQUIRE(fixed.verdict == Verdict::Correct);
  for (const Cause& cause : all_causes(fixed.explanations.at(0)))
    CHECK_FALSE((cause.kind == kind && starts_with(cause.kernel, kernel)));
}

}  // namespace

LONG_TEST_CASE("following the advice keeps a program correct, removes the cause and gains time") {
  struct Trial {
    std::string name;  // of a case in advice.cu
    CauseKind kind;
    std::string advice;  // if it has a group, that figure is passed to the program
  };
  const std::vector<Trial> trials{
      {"ints", CauseKind::BankConflicts, kPaddingAdvice},
      {"bytes", CauseKind::BankConflicts, kPaddingAdvice},
      {"longs", CauseKind::BankConflicts, kPaddingAdvice},
      {"vectors", CauseKind::BankConflicts, kPaddingAdvice},
      {"sixteen-wide", CauseKind::BankConflicts, kPaddingAdvice},
      {"tree", CauseKind::BankConflicts, "^[^`]*neighbouring lanes use neighbouring elements"},
      {"columns", CauseKind::Uncoalesced, "Use `threadIdx.x`"},
      {"transpose", CauseKind::Uncoalesced, "Copy a tile into shared memory"},
      {"runs", CauseKind::Uncoalesced, "step by the number of threads"},
      {"narrow", CauseKind::NarrowAccesses, "`uchar4`"},
      {"total", CauseKind::Atomics, "one thread per block"},
      {"histogram", CauseKind::Atomics, "its own copy of the array"},
      {"table", CauseKind::ConstantReplays, "in shared or global memory"},
      {"modulo", CauseKind::Division, "i & \\(n - 1\\)"},
      {"eight-threads", CauseKind::IdleLanes, "such as (\\d+)"},
      {"spare-blocks", CauseKind::IdleBlocks, "only the blocks that you need"},
      {"large-tile", CauseKind::LowOccupancy, "at most (\\d+) bytes per block"},
      {"one-block", CauseKind::LowOccupancy, "Launch more blocks"}};
  const auto run = [](const Trial& trial, const std::string& amount) {
    return run_program(captured(program_file("advice.cu"), {trial.name, amount}));
  };
  for (const Trial& trial : trials) {
    const RunResult slow = run(trial, "0");
    INFO(trial.name, shown(slow));
    REQUIRE(slow.verdict == Verdict::Correct);
    const std::vector<std::string> figures =
        named_in(advice_on(slow.explanation, trial.kind), trial.advice);
    const RunResult fixed = run(trial, figures.empty() ? "1" : figures[0]);
    INFO(shown(fixed));
    CHECK(fixed.verdict == Verdict::Correct);
    CHECK(fixed.explanation.estimate.time_us < slow.explanation.estimate.time_us);
    for (const Cause& cause : all_causes(fixed.explanation)) {
      // A fix may leave a lesser fault of its kind, on another line or with other advice.
      const bool is_the_same = cause.kind == trial.kind &&
                               cause_words(cause).advice == advice_on(slow.explanation, trial.kind);
      CHECK_FALSE(is_the_same);
    }
  }
}

TEST_CASE("the edit for a double literal removes the conversions from a kernel on floats") {
  const std::string text =
      "__global__ void fade(float* x) {\n"
      "  float value = x[blockIdx.x * 256 + threadIdx.x];\n"
      "  for (int i = 0; i < 16; ++i) value = value * 5e-1 + 1.0f;\n"
      "  x[blockIdx.x * 256 + threadIdx.x] = value;\n"
      "}\n"
      "int main() {\n"
      "  float* x;\n"
      "  cudaMalloc(&x, 1 << 18);\n"
      "  cudaMemset(x, 0, 1 << 18);\n"
      "  fade<<<256, 256>>>(x);\n"
      "  return cudaFree(x);\n"
      "}\n";
  const fs::path file = scratch_file("fade.cu", text);
  const std::vector<std::string> edit =
      named_in(advice_on(run_program(captured(file)).explanation, CauseKind::DoublePrecision),
               kLiteralAdvice);
  CHECK(edit[0] == "5e-1f");
  const RunResult fixed =
      run_program(captured(scratch_file("fade.cu", edited(file, {{edit[1], edit[0]}}))));
  CHECK(fixed.verdict == Verdict::Correct);
  CHECK(total_of(fixed.explanation.launches).double_conversions == 0);
}

TEST_CASE("a line's double literals and its template's type are read from the source") {
  const std::string file =
      scratch_file("clues.cu",
                   "float a = x * 0.5 + .25 - 1e-3 + 2. + 0.5;  // 7.5\n"
                   "float b = 0.5f + 1e-3F + 0x1e + 3 + T(0.1) + float(0.2) + (float)0.3 + v.x;\n"
                   "template <int N, typename In, class Real> __global__ void k(In* p) {\n"
                   "  if (p) { Real r = 0.5; }\n"
                   "}\n"
                   "__device__ float plain(float x) { return x * 0.5; }\n"
                   "template <class T> __device__ T half_of(T x) { return x * 0.5; }\n");
  CHECK(double_literals_on({file, 1}) == std::vector<std::string>{"0.5", ".25", "1e-3", "2."});
  CHECK(double_literals_on({file, 2}).empty());

  const auto type_at = [&](int line, const char* kernel) -> std::string {
    const auto type = type_parameter_at({file, line}, kernel);
    return type ? type->name + (type->is_float ? "" : "?") : "none";
  };
  CHECK(type_at(4, "k<3, unsigned char, float>") == "Real");
  CHECK(type_at(4, "k<3, int, int>") == "none");  // Real(0.5) would be 0
  CHECK(type_at(6, "k<3, int, float>") == "none");
  CHECK(type_at(7, "other") == "T?");
}

TEST_CASE("of two causes that advise opposite things, only the costlier is shown") {
  const Cause more_threads{CauseKind::LowOccupancy, cause::SmallGrid{2, 1000}, "blur<3>"};
  Cause fewer_threads{CauseKind::NarrowAccesses, cause::NarrowAccesses{}, "blur<1>"};
  Explanation explanation;
  offer_cause(explanation, more_threads);
  offer_cause(explanation, fewer_threads);
  CHECK(explanation.causes.size() == 1);
  fewer_threads.kernel = "another";
  offer_cause(explanation, fewer_threads);
  CHECK(explanation.causes.size() == 2);

  Explanation tiled;
  offer_cause(tiled, {CauseKind::CostlyTile, cause::CostlyTile{}, "blur"});
  CHECK_CONTAINS(advice_on(tiled, CauseKind::CostlyTile), "remove the tile");
  offer_cause(tiled, {CauseKind::SharedLoads, cause::SharedLoads{}, "blur"});
  CHECK_FALSE(contains(advice_on(tiled, CauseKind::CostlyTile), "remove the tile"));
}

LADDER_TEST_CASE("in the labs, the edit that the advice names is correct and removes the cause") {
  for (const Lab& lab : labs_under_test()) {
    const auto advised = [&](const fs::path& file, CauseKind kind, const char* pattern) {
      return named_in(advice_on(ladder_result(file).explanations.at(0), kind), pattern);
    };
    const fs::path starter = starter_file(lab);
    if (short_name(lab.name) == "6") {
      const auto edit = advised(starter, CauseKind::DoublePrecision, kLiteralAdvice);
      check_fix(lab, starter, CauseKind::DoublePrecision, {{edit[1], edit[0]}});
    } else if (short_name(lab.name) == "4") {
      const std::string bytes = advised(starter, CauseKind::BankConflicts, kPaddingAdvice)[0];
      check_fix(lab, starter, CauseKind::BankConflicts,
                {{"[kRowPitch]", "[kRowPitch + " + bytes + " / sizeof(float)]"}}, "blur_rows");
    } else if (short_name(lab.name) == "11") {
      const fs::path staged = step_files(lab).at(1);
      const std::string bytes = advised(staged, CauseKind::BankConflicts, kPaddingAdvice)[0];
      check_fix(lab, staged, CauseKind::BankConflicts,
                {{"kPadding = 0", "kPadding = " + bytes + " / sizeof(half)"}});
    }
  }
}

LADDER_TEST_CASE("a step is advised to do what comes next, and not what it has just done") {
  struct Expected {
    std::string lab;
    size_t rung;  // 0 is the starter
    CauseKind kind;
    std::string advice;  // "" if there must be no such cause
  };
  const std::vector<Expected> expectations{
      {"1", 2, CauseKind::Instructions, "more elements"},
      {"1", 3, CauseKind::Instructions, "__dp4a"},
      {"1", 3, CauseKind::LowOccupancy, ""},
      {"2", 0, CauseKind::SharedLoads, "compute several neighbouring outputs"},
      {"2", 1, CauseKind::Instructions, "as one word"},
      {"4", 2, CauseKind::SharedLoads, "so that they need the same values"},
      {"7", 1, CauseKind::BankConflicts, "Change which thread"},
      {"8", 0, CauseKind::Atomics, "its own copy"},
      {"10", 1, CauseKind::SharedLoads, "a small square"},
      {"10", 3, CauseKind::LowOccupancy, ""},
      {"10", 3, CauseKind::SerialLoads, ""},
      {"11", 0, CauseKind::RepeatedLoads, "several output fragments"},
      {"11", 1, CauseKind::RepeatedLoads, "into shared memory"},
      {"11", 3, CauseKind::SharedLoads, ""},
      {"12", 0, CauseKind::PageableCopies, "cudaHostRegister"},
      {"12", 1, CauseKind::SerializedStreams, "Allocate the buffers once"},
      {"12", 1, CauseKind::NarrowAccesses, ""},
      {"13", 2, CauseKind::Atomics, "neighbouring threads"}};
  for (const Lab& lab : labs_under_test()) {
    for (const Expected& expected : expectations) {
      if (expected.lab != short_name(lab.name)) continue;
      const fs::path file = ladder_of(lab).at(expected.rung);
      const std::string advice = advice_on(ladder_result(file).explanations.at(0), expected.kind);
      INFO(file, ": ", advice);
      CHECK(advice.empty() == expected.advice.empty());
      CHECK_CONTAINS(advice, expected.advice);
    }
  }
}

}  // namespace warplab::testing
