// Ranking similar submissions.
#include "instructor/similarity/similarity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

#include "judge/compile/tokens.hpp"
#include "tests/classroom.hpp"

namespace warplab::testing {
namespace {

// The tests have their own programs, so that they are not like any published solution.
constexpr const char* kRunningSums = R"(
__device__ float clamp_read(const float* row, int at, int width) {
  if (at < 0 || at >= width) return 0.0f;
  return __ldg(row + at);
}
__global__ void running(const float* source, float* target, int width, int height, int pitch) {
  int line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line >= height) return;
  float window[17];
  int head = 0;
  while (head < 17) { window[head] = clamp_read(source + line * pitch, head - 8, width); head++; }
  for (int column = 0; column != width; column += 1) {
    float total = 0;
    int slot = column % 17;
    do { total = fmaf(window[slot % 17], weights[slot - column % 17], total); } while (++slot < column % 17 + 17);
    target[column * height + line] = total;
    window[column % 17] = clamp_read(source + line * pitch, column + 9, width);
  }
}
void twice(float* a, float* b, float* c, int width, int height, int pitch) {
  running<<<(height + 63) / 64, 64>>>(a, b, width, height, pitch);
  running<<<(width + 63) / 64, 64>>>(b, c, height, width, height);
  if (cudaGetLastError() != cudaSuccess) printf("<script>alert(1)</script>");
}
)";

constexpr const char* kScatter = R"(
struct Span { int first, last; __device__ bool has(int n) const { return first <= n && n <= last; } };
template <bool kAcross> __global__ void scatter(Image<const float> from, Image<float> to) {
  const Span span{0, (kAcross ? from.width : from.height) - 1};
  const size_t cell = size_t(blockIdx.x) << 8 | threadIdx.x;
  const int2 place = make_int2(cell % from.width, cell / from.width);
  switch (place.y < from.height) {
    case false: break;
    default:
      for (auto step : offsets) {
        if (!span.has((kAcross ? place.x : place.y) - step)) continue;
        atomicAdd(&to.at(place.x - kAcross * step, place.y - !kAcross * step), taps[step + 8] * from.at(place.x, place.y));
      }
  }
}
)";

std::string lab_4_starter() { return read_file(starter_file(find_lab_name("4"))); }

// Renames, reformats, swaps the two halves, and changes a token here and there.
std::string disguised(const std::string& code, int variant = 0) {
  static const std::set<std::string_view> kKept{
      "if",        "else",     "for",      "while",   "do",     "return", "const",    "constexpr",
      "x",         "y",        "struct",   "switch",  "case",   "break",  "continue", "template",
      "threadIdx", "blockIdx", "blockDim", "include", "pragma", "min",    "max"};
  std::vector<std::string> lines;
  int count = variant;
  for (const std::string& line : split(code, '\n')) {
    std::string changed;
    for (const std::string_view token : tokens_of(line)) {
      const bool renamed = std::isalpha(static_cast<unsigned char>(token[0])) != 0 &&
                           kKept.count(token) == 0 && !starts_with(token, "cuda");
      changed += (renamed ? "my_" : "") + std::string(token) + (token == "{" ? "\n\t" : " ");
      if (token == "=" && ++count % 5 == 0) changed += "0 + ";
    }
    lines.push_back(changed + "// all my own work");
  }
  std::rotate(lines.begin(), lines.begin() + static_cast<int>(lines.size() / 2), lines.end());
  return join(lines, "\n");
}

class ComparedClass {
 public:
  explicit ComparedClass(const Files& students) {
    for (const auto& [id, code] : students) {
      write_file(*this / "class" / id / "kernel.cu", code);
      request.submissions.push_back({id, "", *this / "class" / id});
    }
  }

  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }

  // Each pair as "a b".
  std::vector<std::string> pairs() {
    request.page = *this / "page.html";
    const Similarity similarity = compare_submissions(request);
    REQUIRE(similarity.not_compared == "");
    std::vector<std::string> names;
    for (const SimilarPair& pair : similarity.pairs) {
      CHECK((pair.share > 0 && pair.share <= 1));
      names.push_back(pair.a + " " + pair.b);
    }
    return names;
  }

  SimilarityRequest request{find_lab_name("4")};

 private:
  TemporaryFolder folder_;
};

using PairNames = std::vector<std::string>;

}  // namespace

TEST_CASE("similarity: a disguised copy is listed, and work that is mostly the starter is not") {
  const std::string starter = lab_4_starter();
  const std::string small_fix = replace_all(starter, "16", "32") + "static_assert(kTaps % 2 == 1);";
  ComparedClass term({{"ada", starter + kRunningSums},
                      {"bo", small_fix},
                      {"cy", small_fix},
                      {"di", starter},
                      {"ed", disguised(starter + kRunningSums)},
                      {"flo", starter + kScatter},
                      {"gus", disguised(starter)},
                      {"hal", ""}});
  term.request.submissions[0].name = "<b>Ada</b>";
  CHECK(term.pairs() == PairNames{"ada ed"});

  const std::string page = read_file(term / "page.html");
  CHECK_CONTAINS(page, "&lt;b&gt;Ada&lt;/b&gt; (ada)");
  CHECK_CONTAINS(page,
                 fmt::format("{:>4}    return __ldg(row + at);", split(starter, '\n').size() + 4));
  CHECK_CONTAINS(page, "return __ldg ( my_row + my_at )");
  CHECK_CONTAINS(page, "&lt;script&gt;");
  CHECK_FALSE(contains(page, "<script>"));
  CHECK_FALSE(contains(page, "blur_rows"));

  term.request.submissions[0].team = term.request.submissions[4].team = "partners";
  CHECK(term.pairs().empty());
}

TEST_CASE("similarity: a copy of any lab's reference is traced to it") {
  for (const std::string& lab : lab_names()) {
    const std::string reference = read_file(reference_file(lab));
    if (tokens_of(reference).size() < tokens_of(read_file(starter_file(lab))).size() + 100)
      continue;
    ComparedClass term({{"ada", disguised(reference)}});
    term.request.lab = lab;
    const PairNames pairs = term.pairs();
    CHECK_MESSAGE(
        std::count(pairs.begin(), pairs.end(), "ada solutions/" + lab + "/reference.cu") == 1, lab);
  }
}

TEST_CASE("similarity: earlier terms may be gradings, downloads or plain folders") {
  ComparedClass term({{"ada", disguised(kRunningSums)}, {"bo", disguised(kScatter)}});
  write_file(term / "spring.zip", zipped({{"old_7_70_kernel.cu", kRunningSums}}));
  write_files(term / "plain", {{"x/one.cu", kScatter}, {"x/two.cu", "int unclear;"}});
  const Json graded{{"id", "9"}, {"name", "Old"}, {"source", "work/sources/k/kernel.cu"}};
  const Json results{{"lab", term.request.lab}, {"submissions", {graded}}};
  write_files(term / "autumn/lab4", {{"results.json", dump(results)},
                                     {"work/plan.json", "{}"},
                                     {"work/sources/k/kernel.cu", "#include \"sums.h\""},
                                     {"work/sources/k/sums.h", kRunningSums}});
  term.request.past = {term / "spring.zip", term / "plain/", term / "autumn"};
  PairNames pairs = term.pairs();
  std::sort(pairs.begin(), pairs.end());
  CHECK(pairs == PairNames{"ada past:autumn/9", "ada past:spring.zip/7", "bo past:plain/x"});

  const auto refusal = [&](const char* lab, const fs::path& past) {
    return error_from([&] { require_readable_past(find_lab_name(lab), {past}); });
  };
  CHECK(refusal("1", checker_folder() / "tests/release-5d0c7e7/grading") == "");
  CHECK_CONTAINS(refusal("1", term / "autumn/lab4"), "has no submissions for 01-naive-sobel");
  CHECK_CONTAINS(refusal("4", term / "winter"), "winter");
}

TEST_CASE("similarity: copies are found in a large class in which many have the same code") {
  Files students;
  for (int n = 0; n < 120; ++n)
    students[fmt::format("s{:03}", n)] = lab_4_starter() + (n % 2 == 0 ? kScatter : "");
  students["s001"] = kRunningSums;
  students["s061"] = disguised(kRunningSums);
  students["s119"] = disguised(kRunningSums, 2);
  ComparedClass term(students);
  const PairNames pairs = term.pairs();
  for (const char* copy : {"s001 s061", "s001 s119", "s061 s119"})
    CHECK_MESSAGE(std::count(pairs.begin(), pairs.end(), copy) == 1, copy);
  CHECK(pairs.size() <= 5 * 63);
  const std::string listed = join(pairs, " ");
  for (int n = 2; n < 119; ++n)
    CHECK_MESSAGE(contains(listed, fmt::format("s{:03}", n)) == (n % 2 == 0 || n == 61), n);
}

TEST_CASE("similarity: if the tool fails, the result and the page say that nothing was compared") {
  ComparedClass term({{"ada", kScatter}, {"bo", kScatter}});
  write_file(term / "bin/sim_text", "#!/bin/sh\nexit 3\n");
  fs::permissions(term / "bin/sim_text", fs::perms::owner_all);
  const std::string path = environment("PATH");
  setenv("PATH", ((term / "bin:").string() + path).c_str(), 1);
  term.request.page = term / "page.html";
  const Similarity similarity = compare_submissions(term.request);
  setenv("PATH", path.c_str(), 1);
  CHECK(similarity.pairs.empty());
  CHECK_CONTAINS(similarity.not_compared, "No comparison for similarity was made");
  CHECK_CONTAINS(read_file(term / "page.html"), "sim_text failed with status 3");
}

}  // namespace warplab::testing
